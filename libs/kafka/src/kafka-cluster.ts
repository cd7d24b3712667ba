import { log } from '@railseat/runtime';
import { type Admin, Kafka, logLevel } from 'kafkajs';
import './kafkajs-repairs';
import { type KafkaSettings, readKafkaSettings } from './settings';
import type { TopicDeclaration } from './topics';

const CONNECT_TIMEOUT_MS = 3_000;
export const REQUEST_TIMEOUT_MS = 8_000;
const DEFAULT_REPLICATION = 3;

/** Only enough to ride out a leader's move. Whoever calls retries for ever, on a new connection. */
export const BRIEF_RETRY = { retries: 3, initialRetryTime: 50, maxRetryTime: 500 };

/** The way to one Kafka cluster. It connects to nothing until it is used. */
export class KafkaCluster {
  readonly client: Kafka;

  constructor(
    clientId: string,
    private readonly settings: KafkaSettings = readKafkaSettings(),
  ) {
    this.client = new Kafka({
      clientId,
      brokers: settings.kafkaBrokers,
      ssl: settings.ssl,
      sasl: settings.sasl,
      connectionTimeout: CONNECT_TIMEOUT_MS,
      requestTimeout: REQUEST_TIMEOUT_MS,
      retry: BRIEF_RETRY,
      // kafkajs logs routine answers as errors. What matters is thrown, and logged where it is caught.
      logLevel: logLevel.WARN,
      logCreator:
        () =>
        ({ log: { message, ...details } }) =>
          log.debug({ kafkajs: details }, message),
    });
  }

  /** Creates those that are missing. One that exists is left as its operator made it. */
  ensureTopics(topics: readonly TopicDeclaration[]): Promise<void> {
    return this.withAdmin(async (admin) => {
      const existing = new Set(await admin.listTopics());
      const missing = topics.filter(({ name }) => !existing.has(name));
      if (missing.length === 0) return;
      const { brokers } = await admin.describeCluster();
      const replicationFactor =
        this.settings.kafkaReplication ?? Math.min(DEFAULT_REPLICATION, brokers.length);
      await admin.createTopics({
        waitForLeaders: false,
        topics: missing.map(({ name, partitions, retentionMs, uncompressed }) => ({
          topic: name,
          numPartitions: partitions,
          replicationFactor,
          configEntries: [
            { name: 'retention.ms', value: String(retentionMs) },
            ...(uncompressed ? [{ name: 'compression.type', value: 'uncompressed' }] : []),
            { name: 'min.insync.replicas', value: String(Math.ceil(replicationFactor / 2)) },
          ],
        })),
      });
    });
  }

  /** How many of a topic's messages the group has yet to commit. */
  groupLag(groupId: string, topic: string): Promise<number> {
    return this.withAdmin(async (admin) => {
      const partitions = await admin.fetchTopicOffsets(topic);
      const [committed] = await admin.fetchOffsets({ groupId, topics: [topic] });
      return partitions.reduce((lag, { partition, low, high }) => {
        const offset = committed?.partitions.find((each) => each.partition === partition)?.offset;
        const next = Math.max(Number(low), Number(offset ?? low));
        return lag + Math.max(0, Number(high) - next);
      }, 0);
    });
  }

  async withAdmin<T>(use: (admin: Admin) => Promise<T>): Promise<T> {
    const admin = this.client.admin({ retry: BRIEF_RETRY });
    try {
      await admin.connect();
      return await use(admin);
    } finally {
      await admin.disconnect();
    }
  }
}
