import { OrderedProducer, type OutgoingMessage } from '@railseat/kafka';
import { randomUUID } from 'node:crypto';
import { afterFile } from './cleanup';
import { eventually } from './eventually';
import { clusterAt, TopicReader } from './topic-reader';

const REPLIES = { name: 'test.replies', partitions: 1, retentionMs: 3_600_000 };

/** A plain Kafka client that sends commands and reads their replies. */
export class CommandSender {
  readonly replies: TopicReader;
  readonly answered: { topic: string; value: unknown; reply: any }[] = [];
  private readonly producer: OrderedProducer;

  constructor(brokers: readonly string[]) {
    this.replies = new TopicReader(brokers, REPLIES);
    this.producer = new OrderedProducer(clusterAt(brokers), [REPLIES]);
    afterFile(() => this.producer.disconnect());
  }

  produce(messages: OutgoingMessage[]) {
    return this.producer.send(messages, AbortSignal.timeout(60_000));
  }

  /** A string is sent as it is. Gives `{status, body}`. */
  async ask(command: string, value: unknown, overrides: Partial<OutgoingMessage> = {}) {
    const [topic, id] = [`railseat.${command}`, randomUUID()];
    await this.produce([
      {
        topic,
        key: 'test',
        value: typeof value === 'string' ? value : JSON.stringify(value),
        headers: { kafka_replyTopic: REPLIES.name, kafka_correlationId: id },
        ...overrides,
      },
    ]);
    const reply = await eventually(() => this.repliesTo(id)[0] ?? false, 60_000);
    this.answered.push({ topic, value, reply });
    return { ...reply, id, topic };
  }

  repliesTo(id: string): any[] {
    const replies = this.replies.messages.filter((m) => m.headers.kafka_correlationId === id);
    return replies.map(({ value }) => JSON.parse(value!));
  }
}
