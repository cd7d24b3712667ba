import { type Admin, type EachMessagePayload, Kafka, logLevel } from 'kafkajs';
import { randomUUID } from 'node:crypto';
import { eventually } from '../../support/eventually';
import type { Event } from './evidence';

const EVENT_TOPICS = ['railseat.orders', 'railseat.inventory'];
export const SEAT_PAGES_TOPIC = 'railseat.railseat_ticket.seat_pages';
const RETRY = { initialRetryTime: 100, maxRetryTime: 500, retries: 20 };

/** Reads topics from their start, through every outage, and hands over each offset once. */
export function steadyConsumer(
  client: Kafka,
  topics: string[],
  handle: (payload: EachMessagePayload) => void,
) {
  const consumer = client.consumer({
    groupId: `harness-${randomUUID()}`,
    allowAutoTopicCreation: false,
    maxWaitTimeInMs: 500,
    sessionTimeout: 6000,
    heartbeatInterval: 1000,
    rebalanceTimeout: 3000,
    retry: RETRY,
  });
  const nextOffsets = new Map<string, number>();
  const eachMessage = (payload: EachMessagePayload) => {
    const [place, offset] = [`${payload.topic} ${payload.partition}`, +payload.message.offset];
    if (offset >= (nextOffsets.get(place) ?? 0)) {
      nextOffsets.set(place, offset + 1);
      handle(payload);
    }
    return Promise.resolve();
  };
  let closed = false;
  const run = () => consumer.run({ eachMessage, autoCommitInterval: 1000 });
  // The client starts again by itself only after errors that it takes to be passing.
  consumer.on(consumer.events.CRASH, ({ payload }) => {
    if (!payload.restart && !closed) void run();
  });
  return {
    async open() {
      await consumer.connect();
      await eventually(() => consumer.subscribe({ topics, fromBeginning: true }));
      await run();
    },
    close() {
      closed = true;
      return consumer.disconnect();
    },
  };
}

/** What the topics have said, as read by a plain client. */
export class Topics {
  readonly client: Kafka;
  readonly events = new Map<string, Event[]>();
  /** The change events of `seat_pages`, as they are in Kafka. */
  readonly changes: { partition: number; key: Buffer | null; value: Buffer | null }[] = [];
  readonly reader;

  constructor(brokers: readonly string[]) {
    this.client = new Kafka({ brokers: [...brokers], logLevel: logLevel.NOTHING, retry: RETRY });
    this.reader = steadyConsumer(this.client, [...EVENT_TOPICS, SEAT_PAGES_TOPIC], (payload) =>
      this.add(payload),
    );
  }

  async admin<T>(work: (admin: Admin) => Promise<T>) {
    const admin = this.client.admin();
    await admin.connect();
    return work(admin).finally(() => admin.disconnect());
  }

  private add({ topic, partition, message }: EachMessagePayload) {
    if (topic === SEAT_PAGES_TOPIC) {
      this.changes.push({ partition, key: message.key, value: message.value });
      return;
    }
    const key = String(message.key);
    const type = String(message.headers?.ce_type).replace(/^railseat\./, '');
    if (!this.events.has(key)) this.events.set(key, []);
    this.events
      .get(key)!
      .push({ id: String(message.headers?.ce_id), key, type, payload: String(message.value) });
  }
}
