import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { RedisLink } from '@railseat/redis';
import { ifUnavailable, inChunks, Loop } from '@railseat/runtime';
import type { RedisCommander } from 'ioredis';

const KEY = 'railseat:changed-runs';
const POLL_MS = 200;
const MAX_ENTRIES = 1000;
/** Keeps an entry under 10 KB. */
const RUNS_PER_ENTRY = 150;
const LIFETIME_MS = 86_400_000;

/** Only a follower creates the journal, so that it always has a lifetime. */
export function journalChanges(
  client: RedisCommander,
  runIds: readonly string[],
): Promise<unknown>[] {
  return [...inChunks(runIds, RUNS_PER_ENTRY)].map((some) =>
    client.xadd(KEY, 'NOMKSTREAM', 'MAXLEN', '~', MAX_ENTRIES, '*', 'runs', some.join(' ')),
  );
}

/**
 * Follows a short Redis stream that names the runs which any copy has changed. One read of it shows
 * that every other run is as it was. Times are by `performance.now()`.
 */
@Injectable()
export class ChangeJournal implements OnModuleInit, OnModuleDestroy {
  /** Listeners have heard of every change that was journalled between these two times. */
  readonly heard = { fromMs: Infinity, untilMs: 0 };
  private lastEntryId: string | undefined;
  private readonly listeners: ((runId: string) => void)[] = [];
  private readonly loop = new Loop('Following changed runs', POLL_MS, () =>
    this.follow().catch((error: unknown) => {
      // Writers may be failing too, and would leave no trace of it.
      this.loseTrack();
      ifUnavailable(undefined)(error);
    }),
  );

  constructor(private readonly redis: RedisLink) {}

  onModuleInit(): void {
    this.loop.start();
  }

  onModuleDestroy(): Promise<void> {
    return this.loop.stop();
  }

  onChange(listener: (runId: string) => void): void {
    this.listeners.push(listener);
  }

  private async follow(): Promise<void> {
    const { lastEntryId } = this;
    if (lastEntryId === undefined) return this.join();
    const askedAtMs = performance.now();
    const [known, ...entries] = await this.redis.use((client) =>
      client.xrange(KEY, lastEntryId, '+'),
    );
    // Trimmed, emptied or failed over: there is no telling what else went.
    if (known?.[0] !== lastEntryId) {
      this.loseTrack();
      return;
    }
    for (const runId of new Set(entries.flatMap(([, [, runs]]) => runs?.split(' ') ?? []))) {
      for (const listener of this.listeners) listener(runId);
    }
    this.lastEntryId = entries.at(-1)?.[0] ?? lastEntryId;
    this.heard.untilMs = askedAtMs;
  }

  private async join(): Promise<void> {
    const [entryId] = await this.redis.use((client) =>
      Promise.all([client.xadd(KEY, '*', 'runs', ''), client.pexpire(KEY, LIFETIME_MS)]),
    );
    this.lastEntryId = entryId ?? undefined;
    this.heard.fromMs = performance.now();
  }

  private loseTrack(): void {
    this.lastEntryId = undefined;
    this.heard.fromMs = Infinity;
  }
}
