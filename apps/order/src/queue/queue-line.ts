import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { refuse } from '@railseat/contracts';
import {
  BatchConsumer,
  commandTopic,
  DEAD_LETTER_TOPIC,
  type IncomingMessage,
  KafkaCluster,
  OrderedProducer,
  SEALED_HEADER,
} from '@railseat/kafka';
import { Batcher, withDeadline } from '@railseat/runtime';
import { DeadLetters } from '../messaging/dead-letters';
import { Sealer } from '../messaging/sealer';
import { allFinished } from '../messaging/verdicts';
import type { PreparedOrder } from '../orders/order-placer';

export interface QueuedOrder {
  readonly id: string;
  readonly queuedAtMs: number;
  readonly order: PreparedOrder;
}

const QUEUE_TOPIC = commandTopic('railseat.order.queue', 6);
const SEND_TIMEOUT_MS = 3000;
const SERVED_AT_ONCE = 250;
const UNREADABLE = refuse('bad-request', 'It was not sealed with this RAILSEAT_DOCUMENT_SECRET');

/** The topic in which orders wait. They are keyed by run, so a run's orders keep their turn. */
@Injectable()
export class QueueLine implements OnApplicationShutdown {
  private readonly stopping = new AbortController();
  private readonly producer: OrderedProducer;
  private readonly sends = new Batcher({
    name: 'order queueing',
    run: (orders: QueuedOrder[]) => this.sendAll(orders),
  });
  private consumer: BatchConsumer | undefined;
  private isConnected = false;

  constructor(
    private readonly cluster: KafkaCluster,
    private readonly sealer: Sealer,
    private readonly deadLetters: DeadLetters,
  ) {
    this.producer = new OrderedProducer(cluster, [QUEUE_TOPIC, DEAD_LETTER_TOPIC]);
  }

  get isOpen(): boolean {
    return this.isConnected && !this.producer.isFailing;
  }

  get isServed(): boolean {
    return this.consumer?.isJoined ?? false;
  }

  /** Calls `serve` for a batch of orders at once, in their order. A throw has the batch served again. */
  start(serve: (queued: QueuedOrder) => Promise<unknown>): void {
    this.connect();
    this.consumer = new BatchConsumer(this.cluster, {
      groupId: QUEUE_TOPIC.name,
      topic: QUEUE_TOPIC,
      maxBatch: SERVED_AT_ONCE,
      handle: async (messages, partition, source) => {
        const orders = messages.map((message) => this.read(message));
        await allFinished(orders.flatMap((queued) => (queued ? serve(queued) : [])));
        const failures = messages
          .filter((_, index) => !orders[index])
          .map((message) => ({ message, refusal: UNREADABLE, isPrivate: true }));
        await this.deadLetters.send(failures, partition, source);
      },
    });
    this.consumer.start();
  }

  /** Gives true once Kafka has it. After false, Kafka may or may not have it. */
  join(queued: QueuedOrder): Promise<boolean> {
    return this.sends.submit(queued);
  }

  async stopServing(): Promise<void> {
    await this.consumer?.stop();
  }

  onApplicationShutdown(): Promise<void> {
    this.stopping.abort();
    return this.producer.disconnect();
  }

  private async sendAll(orders: readonly QueuedOrder[]): Promise<boolean[]> {
    if (!this.isConnected) return orders.map(() => false);
    const messages = orders.map((queued) => ({
      topic: QUEUE_TOPIC.name,
      key: queued.order.hold.runId,
      value: this.sealer.seal(Buffer.from(JSON.stringify(queued))),
      headers: { [SEALED_HEADER]: 'true' },
    }));
    const givenUp = new AbortController();
    try {
      const sending = this.producer.sendInPieces(messages, givenUp.signal);
      await withDeadline('Kafka', SEND_TIMEOUT_MS, sending);
      return orders.map(() => true);
    } catch {
      givenUp.abort();
      this.connect();
      return orders.map(() => false);
    }
  }

  private connect(): void {
    this.isConnected = false;
    this.producer.prepare(this.stopping.signal).then(
      () => (this.isConnected = true),
      () => undefined,
    );
  }

  private read({ value }: IncomingMessage): QueuedOrder | undefined {
    const json = this.sealer.open(value)?.toString();
    try {
      const queued = JSON.parse(json ?? '') as Partial<QueuedOrder>;
      return queued.order && (queued as QueuedOrder);
    } catch {
      return undefined;
    }
  }
}
