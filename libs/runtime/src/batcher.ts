import { Histogram } from 'prom-client';
import { Unavailable } from './unavailable';

export interface BatcherOptions<Item, Result> {
  readonly name: string;
  /** Gives one result per item, in order. It must be safe to run again after it throws. */
  readonly run: (items: Item[]) => Promise<Result[]>;
  readonly maxBatch?: number;
  readonly maxInFlight?: number;
  readonly maxQueue?: number;
  readonly maxWaitMs?: number;
  /** While the process is short of CPU, batches that are not full start at least this far apart. */
  readonly busyGatherMs?: number;
}

interface Waiter<Item, Result> {
  readonly item: Item;
  readonly queuedAtMs: number;
  readonly resolve: (result: Result) => void;
  readonly reject: (error: unknown) => void;
}

const DEFAULT_LIMITS = {
  maxBatch: 500,
  maxInFlight: 1,
  maxQueue: 10_000,
  maxWaitMs: 5000,
  busyGatherMs: 0,
};
const BUSY_SHARE = 0.8;

const batchSizes = new Histogram({
  name: 'railseat_batch_size',
  help: 'Items per batch',
  labelNames: ['step'],
  buckets: [1, 4, 16, 64, 256, 1024],
});

/** While a batch is in flight, arrivals gather for the next. An idle batcher adds no wait. */
export class Batcher<Item, Result> {
  private readonly options: Required<BatcherOptions<Item, Result>>;
  private readonly queue: Waiter<Item, Result>[] = [];
  private inFlight = 0;
  private isScheduled = false;
  private gathering: NodeJS.Timeout | undefined;
  private lastStart = { atMs: -Infinity, loop: performance.eventLoopUtilization() };

  constructor(options: BatcherOptions<Item, Result>) {
    this.options = { ...DEFAULT_LIMITS, ...options };
  }

  submit(item: Item): Promise<Result> {
    if (this.queue.length >= this.options.maxQueue) return Promise.reject(this.overloaded());
    return new Promise((resolve, reject) => {
      this.queue.push({ item, queuedAtMs: performance.now(), resolve, reject });
      this.schedule();
    });
  }

  /** Starts after the current round of I/O, so that what arrives together is batched together. */
  private schedule(): void {
    const isFull = this.inFlight >= this.options.maxInFlight;
    if (this.isScheduled || isFull || this.queue.length === 0) return;
    if (this.queue.length < this.options.maxBatch) {
      if (this.gathering) return;
      const gatherMs = this.gatherMs();
      if (gatherMs > 0) this.gathering = setTimeout(() => void this.runNext(), gatherMs);
      if (this.gathering) return;
    }
    clearTimeout(this.gathering);
    this.isScheduled = true;
    setImmediate(() => void this.runNext());
  }

  /** Most of a small batch's cost is the same whatever its size. */
  private gatherMs(): number {
    const { atMs, loop } = this.lastStart;
    const leftMs = atMs + this.options.busyGatherMs - performance.now();
    return leftMs > 0 && performance.eventLoopUtilization(loop).utilization > BUSY_SHARE
      ? leftMs
      : 0;
  }

  private async runNext(): Promise<void> {
    this.isScheduled = false;
    this.gathering = undefined;
    this.lastStart = { atMs: performance.now(), loop: performance.eventLoopUtilization() };
    this.refuseOverdue();
    const batch = this.queue.splice(0, this.options.maxBatch);
    if (batch.length === 0) return;
    batchSizes.observe({ step: this.options.name }, batch.length);
    this.inFlight++;
    this.schedule();
    await this.settle(batch);
    this.inFlight--;
    this.schedule();
  }

  private refuseOverdue(): void {
    const oldestMs = performance.now() - this.options.maxWaitMs;
    const firstFresh = this.queue.findIndex((waiter) => waiter.queuedAtMs >= oldestMs);
    if (firstFresh === 0) return;
    const error = this.overloaded();
    const overdue = this.queue.splice(0, firstFresh < 0 ? this.queue.length : firstFresh);
    for (const waiter of overdue) waiter.reject(error);
  }

  private async settle(batch: Waiter<Item, Result>[]): Promise<void> {
    try {
      const results = await this.options.run(batch.map((waiter) => waiter.item));
      batch.forEach((waiter, index) => waiter.resolve(results[index] as Result));
    } catch (error) {
      if (batch.length === 1 || error instanceof Unavailable) {
        for (const waiter of batch) waiter.reject(error);
        return;
      }
      // Halve the batch until the item at fault fails alone.
      const half = batch.length >> 1;
      await this.settle(batch.slice(0, half));
      await this.settle(batch.slice(half));
    }
  }

  private overloaded(): Unavailable {
    return new Unavailable(`Too much work is waiting for ${this.options.name}`);
  }
}
