import { groupBy, log } from '@railseat/runtime';
import type { Producer } from 'kafkajs';
import { BRIEF_RETRY, type KafkaCluster, REQUEST_TIMEOUT_MS } from './kafka-cluster';
import type { OutgoingMessage } from './message';
import { partitionOf } from './partition';
import { isWorthLogging, retryUntilDone } from './retry';
import { eventTopic, type TopicDeclaration } from './topics';

const ALL_REPLICAS = -1;
/** Half of what Kafka takes by default, which leaves room for keys and headers. */
const MAX_PIECE_BYTES = 500_000;
const ALLOWANCE_PER_MESSAGE_BYTES = 1000;

/**
 * Delivers at least once, and first deliveries in order per key: one batch is in flight at a
 * time, and it is repeated until every in-sync replica has it.
 */
export class OrderedProducer {
  private producer: Producer | undefined;
  private readonly ensuredTopics = new Set<string>();
  private previous: Promise<unknown> = Promise.resolve();
  private failing = false;

  /** `declared` are created on connecting. Any other topic is created as one of domain events. */
  constructor(
    private readonly cluster: KafkaCluster,
    private readonly declared: readonly TopicDeclaration[],
  ) {}

  /** Whether a batch is being retried. */
  get isFailing(): boolean {
    return this.failing;
  }

  /** Resolves once Kafka answers and the declared topics exist. */
  prepare(stop: AbortSignal): Promise<void> {
    return this.send([], stop);
  }

  /** Rejects only when `stop` aborts. Keep a batch below Kafka's default limit of 1 MB. */
  send(messages: readonly OutgoingMessage[], stop: AbortSignal): Promise<void> {
    const sent = this.previous.then(() =>
      retryUntilDone(
        () => this.attempt(messages),
        (error, failures) => this.onFailure(error, failures),
        stop,
      ),
    );
    this.previous = sent.catch(() => {
      this.failing = false;
    });
    return sent;
  }

  /** As `send`, for messages of any total size. */
  async sendInPieces(messages: readonly OutgoingMessage[], stop: AbortSignal): Promise<void> {
    let piece: OutgoingMessage[] = [];
    let bytes = 0;
    for (const message of messages) {
      piece.push(message);
      bytes += Buffer.byteLength(message.value ?? '') + ALLOWANCE_PER_MESSAGE_BYTES;
      if (bytes < MAX_PIECE_BYTES) continue;
      await this.send(piece, stop);
      [piece, bytes] = [[], 0];
    }
    if (piece.length > 0) await this.send(piece, stop);
  }

  async disconnect(): Promise<void> {
    const producer = this.producer;
    this.producer = undefined;
    // A broker that comes back may have lost its topics.
    this.ensuredTopics.clear();
    await producer?.disconnect();
  }

  private async attempt(messages: readonly OutgoingMessage[]): Promise<void> {
    const byTopic = groupBy(messages, ({ topic }) => topic);
    await this.ensureTopics([...this.declared, ...Array.from(byTopic.keys(), eventTopic)]);
    const producer = this.producer ?? (await this.connect());
    if (messages.length > 0) {
      await producer.sendBatch({
        acks: ALL_REPLICAS,
        timeout: REQUEST_TIMEOUT_MS,
        topicMessages: Array.from(byTopic, ([topic, ofTopic]) => ({ topic, messages: ofTopic })),
      });
    }
    this.failing = false;
  }

  private async ensureTopics(topics: readonly TopicDeclaration[]): Promise<void> {
    const unseen = topics.filter(
      ({ name }, index) =>
        !this.ensuredTopics.has(name) && topics.findIndex((first) => first.name === name) === index,
    );
    if (unseen.length === 0) return;
    await this.cluster.ensureTopics(unseen);
    for (const { name } of unseen) this.ensuredTopics.add(name);
  }

  private async connect(): Promise<Producer> {
    const producer = this.cluster.client.producer({
      allowAutoTopicCreation: false,
      createPartitioner:
        () =>
        ({ message, partitionMetadata }) =>
          message.partition !== undefined && message.partition < partitionMetadata.length
            ? message.partition
            : partitionOf(message.key as string, partitionMetadata.length),
      retry: BRIEF_RETRY,
    });
    this.producer = producer;
    await producer.connect();
    return producer;
  }

  private async onFailure(error: unknown, failures: number): Promise<void> {
    this.failing = true;
    if (isWorthLogging(failures)) {
      log.warn({ err: error, failures }, 'Cannot send to Kafka; retrying');
    }
    await this.disconnect();
  }
}
