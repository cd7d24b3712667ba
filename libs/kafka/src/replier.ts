import { KafkaHeaders } from '@nestjs/microservices';
import { groupBy, log } from '@railseat/runtime';
import type { KafkaCluster } from './kafka-cluster';
import { headerOf, type IncomingMessage, type OutgoingMessage } from './message';
import { OrderedProducer } from './ordered-producer';
import { isTopicName, type TopicDeclaration } from './topics';

const MAX_CORRELATION_ID_BYTES = 400;
/** The sender chooses the topic, so one that cannot be written to must not hold commands up for long. */
const REPLY_TIMEOUT_MS = 10_000;

/** Answers requests that carry Nest's reply headers. */
export class Replier {
  private readonly producer: OrderedProducer;

  constructor(cluster: KafkaCluster, replyTopics: readonly TopicDeclaration[]) {
    this.producer = new OrderedProducer(cluster, replyTopics);
  }

  /** Creates the reply topics, which a client must subscribe to before it sends. */
  prepare(stop: AbortSignal): Promise<void> {
    return this.producer.prepare(stop);
  }

  async reply(answers: readonly { request: IncomingMessage; answer: object }[]): Promise<void> {
    const replies = answers.flatMap(({ request, answer }) => replyTo(request, answer) ?? []);
    for (const [topic, ofTopic] of groupBy(replies, (reply) => reply.topic)) {
      await this.producer.sendInPieces(ofTopic, AbortSignal.timeout(REPLY_TIMEOUT_MS)).catch(() => {
        log.warn({ topic, count: ofTopic.length }, 'Gave up sending replies');
      });
    }
  }

  disconnect(): Promise<void> {
    return this.producer.disconnect();
  }
}

function replyTo(request: IncomingMessage, answer: object): OutgoingMessage | undefined {
  const topic = headerOf(request, KafkaHeaders.REPLY_TOPIC)?.toString();
  if (topic === undefined) return undefined;
  const correlationId = headerOf(request, KafkaHeaders.CORRELATION_ID) ?? Buffer.alloc(0);
  if (!mayReplyOn(topic) || correlationId.length > MAX_CORRELATION_ID_BYTES) {
    log.warn({ offset: request.offset }, 'A command has reply headers that cannot be used');
    return undefined;
  }
  const partition = headerOf(request, KafkaHeaders.REPLY_PARTITION)?.toString() ?? '';
  return {
    topic,
    key: correlationId.toString(),
    partition: /^\d{1,6}$/.test(partition) ? Number(partition) : undefined,
    value: JSON.stringify(answer),
    headers: { [KafkaHeaders.CORRELATION_ID]: correlationId, [KafkaHeaders.NEST_IS_DISPOSED]: '1' },
  };
}

/** Never on Kafka's own topics, nor on ours, where a reply would pass for an event or a command. */
function mayReplyOn(topic: string): boolean {
  // kafkajs keeps topics in plain objects, where a name such as `constructor` is taken.
  if (!isTopicName(topic) || topic.startsWith('__') || topic in {}) return false;
  return !topic.startsWith('railseat.') || topic.endsWith('.reply');
}
