import { Injectable } from '@nestjs/common';
import { type CustomTransportStrategy, Server } from '@nestjs/microservices';
import {
  isRefusal,
  KEY_REUSED,
  type ProblemCode,
  problemOf,
  PROBLEMS,
  type Refusal,
} from '@railseat/contracts';
import {
  BatchConsumer,
  headerOf,
  type IncomingMessage,
  KafkaCluster,
  Replier,
  replyTopicOf,
  type Source,
} from '@railseat/kafka';
import { REQUEST_ID_HEADER, requestIdOf } from '@railseat/runtime';
import { lastValueFrom } from 'rxjs';
import { DeadLetters } from '../messaging/dead-letters';
import { Sealer } from '../messaging/sealer';
import { allFinished, finalAnswerOf, Verdicts } from '../messaging/verdicts';
import { COMMAND_KINDS, type CommandKind } from './commands';
import type { CommandContext, CommandResult } from './commands.controller';
import { Delivery } from './delivery';

interface Served {
  readonly delivery: Delivery;
  readonly answer: object | Refusal;
}

const GROUP_ID = 'railseat.order.commands';
const SERVED_AT_ONCE = 250;
/** These say nothing against the command that the key was meant for. */
const KEEPING_THE_KEY_FREE: readonly ProblemCode[] = ['internal', 'idempotency-key-reused'];
/** After any other refusal, a payment is on record with its refund. */
const LEAVING_MONEY_UNRECORDED: readonly ProblemCode[] = ['not-found', 'idempotency-key-reused'];

/**
 * A Nest transport for the command topics. Nest's own hands over one message at a time, which would
 * cost a MySQL commit each, and cannot start while Kafka is down.
 */
@Injectable()
export class CommandServer extends Server implements CustomTransportStrategy {
  private readonly stopping = new AbortController();
  private readonly consumer: BatchConsumer;
  private readonly replier: Replier;

  constructor(
    cluster: KafkaCluster,
    private readonly verdicts: Verdicts,
    private readonly deadLetters: DeadLetters,
    private readonly sealer: Sealer,
  ) {
    super();
    const topics = COMMAND_KINDS.map(({ topic }) => topic);
    this.replier = new Replier(
      cluster,
      topics.map(({ name }) => replyTopicOf(name)),
    );
    this.consumer = new BatchConsumer(cluster, {
      groupId: GROUP_ID,
      topic: topics,
      maxBatch: SERVED_AT_ONCE,
      handle: (messages, partition, source) => this.serveBatch(messages, partition, source),
    });
  }

  listen(started: () => void): void {
    this.replier.prepare(this.stopping.signal).catch(() => undefined);
    this.consumer.start();
    started();
  }

  async close(): Promise<void> {
    this.stopping.abort();
    await this.consumer.stop();
    await this.replier.disconnect();
  }

  on(): never {
    throw new Error('The command server has no events');
  }

  unwrap(): never {
    throw new Error('Only libs/kafka talks to the Kafka client');
  }

  /** Commands about one order run one after another, and the rest at once, to share batches. */
  private async serveBatch(
    messages: readonly IncomingMessage[],
    partition: number,
    source: Source,
  ): Promise<void> {
    const kind = COMMAND_KINDS.find(({ topic }) => topic.name === source.topic) as CommandKind;
    const lastBySubject = new Map<string, Promise<Served>>();
    const served = await allFinished(
      messages.map((message) => {
        const delivery = new Delivery(kind, message, partition, this.sealer);
        const { subject } = delivery;
        const serving = Promise.resolve(lastBySubject.get(subject)).then(async () => ({
          delivery,
          answer: await this.answer(delivery),
        }));
        lastBySubject.set(subject, serving);
        return serving;
      }),
    );
    const failures = served.flatMap(({ delivery, answer }) =>
      isRefusal(answer) && isDeadLetter(delivery, answer)
        ? { message: delivery.message, refusal: answer, isPrivate: delivery.isPrivate }
        : [],
    );
    await this.deadLetters.send(failures, partition, source);
    await this.replier.reply(
      served.map(({ delivery, answer }) => ({
        request: delivery.message,
        answer: isRefusal(answer)
          ? { status: PROBLEMS[answer.refused].status, body: problemOf(answer) }
          : { status: kind.status, body: answer },
      })),
    );
  }

  /** A success is safe to repeat, so only refusals are remembered. */
  private async answer(delivery: Delivery): Promise<object | Refusal> {
    const { command, messageId, keyId } = delivery;
    const [ofMessage, ofKey] = await Promise.all([
      this.verdicts.find(messageId),
      keyId === undefined ? undefined : this.verdicts.find(keyId),
    ]);
    if (ofMessage?.refusal) return ofMessage.refusal;
    if (ofKey?.refusal && ofKey.fingerprint === delivery.fingerprint) return ofKey.refusal;

    const answer = isRefusal(command) ? command : ofKey ? KEY_REUSED : await this.handle(delivery);
    if (!isRefusal(answer)) return answer;
    const usesKeyUp = keyId !== undefined && !KEEPING_THE_KEY_FREE.includes(answer.refused);
    const id = usesKeyUp ? keyId : messageId;
    const verdict = { refusal: answer, fingerprint: usesKeyUp ? delivery.fingerprint : undefined };
    await this.verdicts.record(id, verdict, delivery.refusalEvent(id, answer));
    return answer;
  }

  private handle({ kind, command, message }: Delivery): Promise<object | Refusal> {
    const handler = this.getHandlerByPattern(kind.topic.name);
    if (!handler) throw new Error(`No controller handles ${kind.topic.name}`);
    const context: CommandContext = {
      sentAtMs: Number(message.timestamp),
      requestId: requestIdOf(headerOf(message, REQUEST_ID_HEADER)),
    };
    const result = lastValueFrom(
      this.transformToObservable(handler(command, context)),
    ) as Promise<CommandResult>;
    return finalAnswerOf(result.then((each) => (isRefusal(each) ? each : each.body)));
  }
}

function isDeadLetter({ command, kind }: Delivery, { refused }: Refusal): boolean {
  if (isRefusal(command) || refused === 'internal') return true;
  return kind.reportsMoney === true && LEAVING_MONEY_UNRECORDED.includes(refused);
}
