import { Injectable } from '@nestjs/common';
import { Database } from '@railseat/mysql';
import { groupBy, ifUnavailable, readSettings, setting } from '@railseat/runtime';
import { Counter } from 'prom-client';
import { type CachedRun, type ReadPurpose, RedisSeats, type RunChange } from './redis-seats';
import { readSeatPages, type SeatPage } from './seat-pages';

const cacheReads = new Counter({
  name: 'railseat_seat_cache_reads_total',
  help: 'Runs read, by where the answer came from',
  labelNames: ['source'],
});

const cacheRepairs = new Counter({
  name: 'railseat_seat_cache_repairs_total',
  help: 'Cached runs that differed from MySQL when they were compared with it',
});

export interface Reading {
  /** By run. A run that has sold nothing may have no entry. */
  readonly pages: Map<string, readonly SeatPage[]>;
  readonly fromMysql: ReadonlySet<string>;
}

/**
 * Committed seat state, from Redis where possible. No event tells of a Redis that failed over or a
 * MySQL that was restored, so a run's copy is trusted only for a while and then compared again.
 */
@Injectable()
export class SeatCache {
  private readonly settings = readSettings({
    cacheTrustSeconds: setting.integer(1, 86_400).default(8),
    directCacheWrite: setting.flag().default(true),
  });
  private readonly commitListeners: ((change: RunChange) => void)[] = [];

  constructor(
    private readonly redis: RedisSeats,
    private readonly database: Database,
  ) {}

  get trustMs(): number {
    return this.settings.cacheTrustSeconds * 1000;
  }

  async read(runIds: readonly string[]): Promise<Reading['pages']> {
    return (await this.readWithSources(runIds)).pages;
  }

  async readWithSources(runIds: readonly string[], purpose?: ReadPurpose): Promise<Reading> {
    if (runIds.length === 0) return { pages: new Map(), fromMysql: new Set() };
    const cached = await this.redis.read(runIds, purpose).catch(ifUnavailable(undefined));
    if (!cached) return { pages: await this.readStored(runIds), fromMysql: new Set(runIds) };
    const pages = new Map(cached.map((run) => [run.runId, run.pages]));
    const doubtful = cached.filter((run) => !this.trusts(run));
    const fromMysql = new Set(doubtful.map((run) => run.runId));
    cacheReads.inc({ source: 'redis' }, cached.length - doubtful.length);
    if (doubtful.length === 0) return { pages, fromMysql };

    const stored = await this.reload(doubtful);
    for (const runId of fromMysql) pages.set(runId, stored.get(runId) ?? []);
    return { pages, fromMysql };
  }

  /** Leaves Redis as it is. */
  readStored(runIds: readonly string[]): Promise<Map<string, SeatPage[]>> {
    cacheReads.inc({ source: 'mysql' }, runIds.length);
    return readSeatPages(this.database, runIds);
  }

  /** Reads the runs from MySQL, and corrects the copies that were seen in Redis. */
  async reload(seen: readonly CachedRun[]): Promise<Map<string, SeatPage[]>> {
    const checkedAtMs = Date.now();
    const runIds = seen.map((run) => run.runId);
    const stored = await this.readStored(runIds);
    cacheRepairs.inc(seen.filter((run) => hasDrifted(run, stored.get(run.runId) ?? [])).length);
    await this.redis.load(seen, stored, checkedAtMs).catch(ifUnavailable(undefined));
    return stored;
  }

  /** Applies what this process has just committed. If that fails, the binlog brings it later. */
  async applyCommit(changes: readonly RunChange[]): Promise<void> {
    if (changes.length === 0 || !this.settings.directCacheWrite) return;
    await this.redis.apply(changes).catch(ifUnavailable(undefined));
    for (const change of changes) for (const listener of this.commitListeners) listener(change);
  }

  onCommit(listener: (change: RunChange) => void): void {
    this.commitListeners.push(listener);
  }

  /** Applies pages from the binlog, where they are newer than Redis's. */
  applyPages(pages: readonly SeatPage[]): Promise<void> {
    const runs = [...groupBy(pages, (page) => page.runId)];
    return this.redis.apply(
      runs.map(([runId, ofRun]) => ({ runId, pages: ofRun, settledHoldIds: [] })),
    );
  }

  /** Has the runs compared with MySQL at their next use. */
  distrust(runIds: readonly string[]): Promise<void> {
    return this.redis.markUnloaded(runIds);
  }

  private trusts({ checkedAtMs }: CachedRun): boolean {
    if (checkedAtMs === undefined) return false;
    // Either way, since the check may have been stamped by a host whose clock is ahead.
    return Math.abs(Date.now() - checkedAtMs) < this.trustMs;
  }
}

/** A commit that is on its way to Redis counts too, so a busy system has the odd one. */
function hasDrifted({ checkedAtMs, pages }: CachedRun, stored: readonly SeatPage[]): boolean {
  if (checkedAtMs === undefined) return false;
  const isCached = ({ page, masks }: SeatPage): boolean =>
    pages.some((cached) => cached.page === page && cached.masks.equals(masks));
  return pages.length !== stored.length || !stored.every(isCached);
}
