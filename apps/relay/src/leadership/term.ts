import type { OrderedProducer, OutgoingMessage } from '@railseat/kafka';
import { log, withDeadline } from '@railseat/runtime';
import { once } from 'node:events';
import { setTimeout as pause } from 'node:timers/promises';
import { BinlogReader } from '../binlog/binlog-reader';
import { Outlet } from '../delivery/outlet';
import { resendOutboxes } from '../delivery/resend-outbox';
import type { Routes } from '../delivery/routes';
import { gaps, type RelayStatus, sentMessages } from '../metrics';
import { Lease } from './lease';

/** A crash repeats at most about this much, and the lease is renewed as often. */
const CHECKPOINT_INTERVAL_MS = 1000;
const FLUSH_TIMEOUT_MS = 2000;

/** One turn as the active relay: from waiting for the lease until the first failure, or `end`. */
export class Term {
  private readonly lease = new Lease();
  private readonly ending = new AbortController();
  /** Aborted after `ending`, once what has been read has had time to leave. */
  private readonly givingUp = new AbortController();
  private failure: { error: unknown } | undefined;
  private phase: 'starting' | 'standby' | 'resending' = 'starting';
  private reader: BinlogReader | undefined;
  private outlet: Outlet | undefined;

  constructor(
    private readonly routes: Routes,
    private readonly producer: OrderedProducer,
  ) {}

  get status(): RelayStatus {
    const oldestMs = this.outlet?.oldestTimestampMs;
    return {
      streaming: this.reader?.isStreaming ?? false,
      lagSeconds: oldestMs === undefined ? 0 : Math.max(0, Date.now() - oldestMs) / 1000,
      bufferedBytes: this.outlet?.bufferedBytes ?? 0,
    };
  }

  get isHealthy(): boolean {
    return !this.ending.signal.aborted && (this.phase !== 'starting' || this.status.streaming);
  }

  /** Undefined unless this copy is streaming. */
  get deliveredGtids(): string | undefined {
    return this.status.streaming ? this.outlet?.deliveredGtids : undefined;
  }

  /** Resolves after `end`, and rejects with the failure that ended it otherwise. */
  async run(): Promise<void> {
    const ended = once(this.ending.signal, 'abort');
    this.begin().catch((error: unknown) => this.fail(error));
    await ended;
    this.reader?.stop();
    try {
      if (this.outlet) {
        await withDeadline('Kafka', FLUSH_TIMEOUT_MS, this.outlet.flushed()).catch(() => undefined);
        await this.saveOrRenew();
      }
    } catch (error) {
      this.failure ??= { error };
    } finally {
      this.givingUp.abort();
      this.lease.release();
    }
    if (this.failure) throw this.failure.error;
  }

  end(): void {
    this.ending.abort();
  }

  private fail(error: unknown): void {
    if (!this.ending.signal.aborted) this.failure = { error };
    this.end();
  }

  private async begin(): Promise<void> {
    while (!(await this.lease.tryAcquire())) {
      if (this.phase !== 'standby') log.info('Another relay is active; standing by');
      this.phase = 'standby';
    }
    this.phase = 'starting';
    this.keepLease().catch((error: unknown) => this.fail(error));
    await this.lease.checkServer();
    await this.producer.prepare(this.givingUp.signal);
    const gtidSet = (await this.lease.usableCheckpoint()) ?? (await this.bridgeGap());
    if (!this.ending.signal.aborted) this.stream(gtidSet);
  }

  private async keepLease(): Promise<never> {
    for (;;) {
      await pause(CHECKPOINT_INTERVAL_MS, undefined, { signal: this.ending.signal });
      await this.saveOrRenew();
    }
  }

  private saveOrRenew(): Promise<void> {
    const gtidSet = this.outlet?.takeCheckpoint();
    return gtidSet === undefined ? this.lease.renew() : this.lease.advanceCheckpoint(gtidSet);
  }

  /** Seat pages need no resend: `ticket` compares each cached run with MySQL every few seconds. */
  private async bridgeGap(): Promise<string> {
    log.warn('There is no checkpoint that the binlog reaches; sending the stored events');
    this.phase = 'resending';
    gaps.inc();
    // Taken first, so that what commits meanwhile is repeated and not missed.
    const gtidSet = await this.lease.executedGtids();
    const events = await resendOutboxes(this.routes, (messages) => this.send(messages));
    await this.lease.resetCheckpoint(gtidSet);
    log.info({ events }, 'The stored events are sent');
    return gtidSet;
  }

  private stream(gtidSet: string): void {
    const outlet = new Outlet(gtidSet, (messages) => this.send(messages), {
      pause: () => this.reader?.pause(),
      resume: () => this.reader?.resume(),
    });
    this.outlet = outlet;
    this.reader = new BinlogReader(
      { serverId: this.lease.serverId, gtidSet, tables: this.routes.tables },
      {
        row: (row) => {
          for (const message of this.routes.messagesOf(row)) outlet.push(message, row.timestampMs);
        },
        transactionEnd: (gtid) => outlet.endTransaction(gtid),
        newFile: () => outlet.requestCheckpoint(),
        failure: (error) => this.fail(error),
      },
    );
    log.info({ gtidSet }, 'Reading the binlog');
  }

  private async send(messages: OutgoingMessage[]): Promise<void> {
    await this.producer.send(messages, this.givingUp.signal);
    sentMessages.inc(messages.length);
  }
}
