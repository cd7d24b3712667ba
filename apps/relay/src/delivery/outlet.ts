import type { OutgoingMessage } from '@railseat/kafka';
import { GtidSet } from '@vlasky/zongji';
import { setTimeout as pause } from 'node:timers/promises';

/** Kafka's cost is per request, so under load a request leaves this often. An idle one adds no wait. */
export const GATHER_MS = 100;
/** Half of Kafka's default limit. */
export const MAX_BATCH_BYTES = 512 * 1024;
/** Above this the reader is paused, until half has been delivered. */
export const MAX_BUFFERED_BYTES = 8 * 1024 * 1024;
/** What a message's key and headers, or a bare mark, are counted as. */
const ENTRY_OVERHEAD_BYTES = 256;

interface Entry {
  readonly bytes: number;
  readonly timestampMs: number;
  readonly message?: OutgoingMessage;
  /** Runs once Kafka has everything before it. */
  readonly onReached?: () => void;
}

export interface Flow {
  pause(): void;
  resume(): void;
}

/** Carries messages to Kafka in order, and knows which transactions have wholly arrived. */
export class Outlet {
  private readonly entries: Entry[] = [];
  private readonly delivered: GtidSet;
  private pumping: Promise<void> | undefined;
  private lastSendMs = -Infinity;
  private bytes = 0;
  private transactionHasMessages = false;
  private worthSaving = false;

  /** `send` retries for ever, and rejects only when this outlet is given up. */
  constructor(
    gtidSet: string,
    private readonly send: (messages: OutgoingMessage[]) => Promise<void>,
    private readonly flow: Flow,
  ) {
    this.delivered = GtidSet.parse(gtidSet);
  }

  get deliveredGtids(): string {
    return this.delivered.toString();
  }

  get bufferedBytes(): number {
    return this.bytes;
  }

  get oldestTimestampMs(): number | undefined {
    return this.entries[0]?.timestampMs;
  }

  push(message: OutgoingMessage, timestampMs: number): void {
    this.transactionHasMessages = true;
    this.enqueue({ message, timestampMs, bytes: sizeOf(message) });
  }

  endTransaction(gtid: string): void {
    // Saving a checkpoint is a transaction too. If every one were worth saving, that would never end.
    const worthSaving = this.transactionHasMessages;
    this.transactionHasMessages = false;
    this.mark(() => {
      this.delivered.add(gtid);
      this.worthSaving ||= worthSaving;
    });
  }

  /** Asks for a checkpoint at this point, even if nothing has been sent since the last. */
  requestCheckpoint(): void {
    this.mark(() => {
      this.worthSaving = true;
    });
  }

  /** The GTID set to save, unless nothing that matters has changed since the last call. */
  takeCheckpoint(): string | undefined {
    if (!this.worthSaving) return undefined;
    this.worthSaving = false;
    return this.deliveredGtids;
  }

  async flushed(): Promise<void> {
    await this.pumping;
  }

  private mark(onReached: () => void): void {
    const last = this.entries.at(-1);
    if (last)
      this.enqueue({ onReached, timestampMs: last.timestampMs, bytes: ENTRY_OVERHEAD_BYTES });
    else onReached();
  }

  private enqueue(entry: Entry): void {
    this.entries.push(entry);
    this.bytes += entry.bytes;
    if (this.bytes > MAX_BUFFERED_BYTES) this.flow.pause();
    // After a rejection `pumping` stays set, so nothing can overtake what was not sent.
    this.pumping ??= this.pump().catch(() => undefined);
  }

  private async pump(): Promise<void> {
    do {
      const gathered = this.bytes >= MAX_BATCH_BYTES;
      await pause(gathered ? 0 : Math.max(0, this.lastSendMs + GATHER_MS - performance.now()));
      await this.sendBatch();
      if (this.bytes <= MAX_BUFFERED_BYTES / 2) this.flow.resume();
    } while (this.entries.length > 0);
    this.pumping = undefined;
  }

  private async sendBatch(): Promise<void> {
    const messages: OutgoingMessage[] = [];
    let count = 0;
    let batchBytes = 0;
    for (const { message, bytes } of this.entries) {
      if (batchBytes >= MAX_BATCH_BYTES) break;
      if (message) messages.push(message);
      batchBytes += bytes;
      count++;
    }
    if (messages.length > 0) {
      this.lastSendMs = performance.now();
      await this.send(messages);
    }
    this.bytes -= batchBytes;
    for (const entry of this.entries.splice(0, count)) entry.onReached?.();
  }
}

export function sizeOf({ value }: OutgoingMessage): number {
  return ENTRY_OVERHEAD_BYTES + (value === null ? 0 : Buffer.byteLength(value));
}
