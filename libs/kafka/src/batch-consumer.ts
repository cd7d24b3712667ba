import { log } from '@railseat/runtime';
import { setTimeout as delay } from 'node:timers/promises';
import type { Consumer, EachBatchPayload, TopicPartitionOffset } from 'kafkajs';
import { BRIEF_RETRY, type KafkaCluster } from './kafka-cluster';
import type { IncomingMessage } from './message';
import { isWorthLogging, retryUntilDone } from './retry';
import type { TopicDeclaration } from './topics';

/** How long a dead member keeps its partitions. Brokers refuse less than 6 s by default. */
const SESSION_TIMEOUT_MS = 6_000;
const HEARTBEAT_INTERVAL_MS = 1_000;
const REBALANCE_TIMEOUT_MS = 8_000;
/** A fetch returns as soon as there is a message; this bounds an idle one, which stopping waits out. */
const MAX_FETCH_WAIT_MS = 400;
/** kafkajs would send a commit after every batch of every partition. */
const COMMIT_INTERVAL_MS = 200;
const STOP_TIMEOUT_MS = 2_000;

export interface Source {
  readonly topic: string;
  /** Aborts when this consumer leaves its group. */
  readonly ended: AbortSignal;
}

export interface Subscription {
  readonly groupId: string;
  readonly topic: TopicDeclaration | readonly TopicDeclaration[];
  /** The most messages for one call of `handle`. The default is all that were fetched. */
  readonly maxBatch?: number;
  /** Starts at the end and commits no offset, so the broker forgets the group once it has left. */
  readonly transient?: boolean;
  /**
   * Gets one partition's messages, in order. A throw has it called again with the same messages,
   * for ever, so it must deal with a malformed one itself.
   */
  readonly handle: (
    messages: readonly IncomingMessage[],
    partition: number,
    source: Source,
  ) => Promise<void>;
}

/** Consumes at least once: offsets are committed after the effect. A new group reads from the start. */
export class BatchConsumer {
  private readonly stopping = new AbortController();
  private readonly uncommitted = new Map<string, TopicPartitionOffset>();
  private running: Promise<void> | undefined;
  private failures = 0;
  private joined = false;

  constructor(
    private readonly cluster: KafkaCluster,
    private readonly subscription: Subscription,
  ) {}

  get isJoined(): boolean {
    return this.joined;
  }

  private get topics(): TopicDeclaration[] {
    return [this.subscription.topic].flat();
  }

  /** Returns at once, and keeps trying for as long as Kafka is down. */
  start(): void {
    this.running ??= retryUntilDone(
      () => this.consume(),
      (error) => this.warn(error, ++this.failures, 'Cannot consume from Kafka; retrying'),
      this.stopping.signal,
    ).catch(() => undefined);
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await Promise.race([this.running, delay(STOP_TIMEOUT_MS, undefined, { ref: false })]);
  }

  /** One membership of the group. It throws when kafkajs gives up, whatever the reason. */
  private async consume(): Promise<void> {
    const { topics } = this;
    const { groupId } = this.subscription;
    await this.cluster.ensureTopics(topics);
    const consumer = this.cluster.client.consumer({
      groupId,
      allowAutoTopicCreation: false,
      sessionTimeout: SESSION_TIMEOUT_MS,
      heartbeatInterval: HEARTBEAT_INTERVAL_MS,
      rebalanceTimeout: REBALANCE_TIMEOUT_MS,
      maxWaitTimeInMs: MAX_FETCH_WAIT_MS,
      retry: { ...BRIEF_RETRY, restartOnFailure: () => Promise.resolve(false) },
    });
    const ended = new AbortController();
    const end = (): void => ended.abort();
    this.stopping.signal.addEventListener('abort', end, { signal: ended.signal });
    consumer.on(consumer.events.CRASH, ({ payload }) => ended.abort(payload.error));
    consumer.on(consumer.events.GROUP_JOIN, () => {
      this.failures = 0;
      this.joined = true;
      // They may be another member's partitions by now.
      this.uncommitted.clear();
    });
    try {
      this.stopping.signal.throwIfAborted();
      await consumer.connect();
      await consumer.subscribe({
        topics: topics.map(({ name }) => name),
        fromBeginning: !this.subscription.transient,
      });
      await consumer.run({
        autoCommit: false,
        partitionsConsumedConcurrently: topics.reduce((sum, { partitions }) => sum + partitions, 0),
        eachBatch: (payload) => this.handle(payload, ended.signal),
      });
      while (!ended.signal.aborted) {
        await delay(COMMIT_INTERVAL_MS);
        await this.commit(consumer);
      }
      if (!this.stopping.signal.aborted) throw ended.signal.reason;
    } finally {
      end();
      this.joined = false;
      await consumer.disconnect();
    }
  }

  private async handle(payload: EachBatchPayload, ended: AbortSignal): Promise<void> {
    const { batch } = payload;
    const { topic, partition } = batch;
    const { maxBatch = batch.messages.length } = this.subscription;
    const markDoneThrough = (lastOffset: string): void => {
      const offset = String(BigInt(lastOffset) + 1n);
      this.uncommitted.set(`${topic}/${partition}`, { topic, partition, offset });
    };
    // A slow handler keeps its partition. What a heartbeat reports, the next one below reports again.
    const beating = setInterval(() => {
      payload.heartbeat().catch(() => undefined);
    }, HEARTBEAT_INTERVAL_MS);
    try {
      for (let start = 0; start < batch.messages.length; start += maxBatch) {
        if (start > 0) await payload.heartbeat();
        const messages = batch.messages.slice(start, start + maxBatch);
        await retryUntilDone(
          () => this.subscription.handle(messages, partition, { topic, ended }),
          async (error, failures) => {
            this.warn(error, failures, 'Cannot handle a batch of messages; retrying');
            await payload.heartbeat();
          },
          ended,
        );
        markDoneThrough((messages.at(-1) as IncomingMessage).offset);
      }
    } finally {
      clearInterval(beating);
    }
    markDoneThrough(batch.lastOffset());
  }

  private async commit(consumer: Consumer): Promise<void> {
    const offsets = [...this.uncommitted.values()];
    if (offsets.length === 0 || this.subscription.transient) return;
    try {
      await consumer.commitOffsets(offsets);
    } catch (error) {
      // Usually a rebalance, which kafkajs sees to. Anything lasting also fails its fetches.
      log.debug({ err: error }, 'Offsets were not committed');
      return;
    }
    for (const [place, offset] of this.uncommitted) {
      if (offsets.includes(offset)) this.uncommitted.delete(place);
    }
  }

  private warn(error: unknown, failures: number, message: string): void {
    if (this.stopping.signal.aborted || !isWorthLogging(failures)) return;
    const topic = this.topics.map(({ name }) => name).join();
    log.warn({ err: error, topic, failures }, message);
  }
}
