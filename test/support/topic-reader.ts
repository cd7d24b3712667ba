import { BatchConsumer, KafkaCluster, type TopicDeclaration } from '@railseat/kafka';
import { randomUUID } from 'node:crypto';
import { afterFile } from './cleanup';

export interface ReadMessage {
  key: string | null;
  value: string | null;
  headers: Record<string, string>;
}

export const clusterAt = (brokers: readonly string[]) =>
  new KafkaCluster('test', { kafkaBrokers: [...brokers] });

/** Collects a topic from its start, in each partition's order, until the test file ends. */
export class TopicReader {
  readonly messages: ReadMessage[] = [];
  /** The values of `messages` as bytes, for those that are not text. */
  readonly rawValues: (Buffer | null)[] = [];
  private readonly seen = new Set<string>();

  constructor(brokers: readonly string[], topic: TopicDeclaration) {
    const consumer = new BatchConsumer(clusterAt(brokers), {
      groupId: randomUUID(),
      topic,
      handle: (messages, partition) => {
        for (const { offset, key, value, headers = {} } of messages) {
          // A repeat in `messages` is then one in the topic, and not this consumer's own.
          if (this.seen.has(`${partition}/${offset}`)) continue;
          this.seen.add(`${partition}/${offset}`);
          this.rawValues.push(value);
          this.messages.push({
            key: key && String(key),
            value: value && String(value),
            headers: Object.fromEntries(Object.entries(headers).map(([k, v]) => [k, String(v)])),
          });
        }
        return Promise.resolve();
      },
    });
    consumer.start();
    afterFile(() => consumer.stop());
  }
}
