import { type Kafka, Partitioners } from 'kafkajs';
import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import type { Answer } from '../../support';
import type { Operation } from '../checker/evidence';
import { steadyConsumer } from '../checker/topics';
import type { Request } from './history';

const NO_REPLY_MS = 5000;

export const COMMAND_TOPICS: Partial<Record<Operation, string>> = {
  order: 'railseat.order.create',
  pay: 'railseat.payment.captured',
  cancel: 'railseat.order.cancel',
  refund: 'railseat.order.refund',
};

/** Sends requests as Kafka commands, with a plain client. */
export class Commands {
  /** Until it is, every customer uses HTTP. */
  isOpen = false;
  private readonly waiting = new Map<string, (answer: Answer) => void>();
  private readonly producer;
  private readonly replies;

  constructor(client: Kafka) {
    const createPartitioner = Partitioners.DefaultPartitioner;
    this.producer = client.producer({ createPartitioner, retry: { retries: 0 } });
    const topics = Object.values(COMMAND_TOPICS).map((topic) => `${topic}.reply`);
    this.replies = steadyConsumer(client, topics, ({ message: { headers, value } }) => {
      const resolve = this.waiting.get(String(headers?.kafka_correlationId));
      resolve?.({ ...JSON.parse(String(value)), headers: {} });
    });
  }

  async open() {
    await Promise.all([this.producer.connect(), this.replies.open()]);
    this.isOpen = true;
  }

  async close() {
    await Promise.all([this.producer.disconnect(), this.replies.close()]);
  }

  /** Gives undefined if no reply comes. The command may still be carried out. */
  async send({ operation, actor, orderId, key, body }: Request): Promise<Answer | undefined> {
    const [topic, id] = [COMMAND_TOPICS[operation]!, randomUUID()];
    const customerId = operation === 'pay' ? undefined : actor;
    const message = {
      key: actor,
      value: JSON.stringify({ ...body, customerId, orderId, idempotencyKey: key }),
      headers: { kafka_replyTopic: `${topic}.reply`, kafka_correlationId: id },
    };
    const reply = new Promise<Answer | undefined>((resolve) => {
      this.waiting.set(id, resolve);
      this.producer.send({ topic, messages: [message] }).catch(() => resolve(undefined));
    });
    const silence = delay(NO_REPLY_MS, undefined, { ref: false });
    return Promise.race([reply, silence]).finally(() => this.waiting.delete(id));
  }
}
