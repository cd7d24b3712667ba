import { Injectable } from '@nestjs/common';
import { Batcher, inChunks } from '@railseat/runtime';
import type { Occupancy } from '@railseat/seating';
import type { Run } from '@railseat/timetable';
import { LRUCache } from 'lru-cache';
import { ChangeJournal } from '../seat-cache/change-journal';
import { SeatCache } from '../seat-cache/seat-cache';
import type { RunChange } from '../seat-cache/redis-seats';
import {
  NO_PAGES,
  occupancyOf,
  type PageMasks,
  sameMasks,
  type SeatPage,
} from '../seat-cache/seat-pages';
import { SeatSource } from './seat-source';

/** How long a caller may go on using what it was given, unless `commitCount` moves. */
export const REUSE_MS = 100;
const MAX_AGE_MS = 1000 - REUSE_MS;
const REFRESH_AGE_MS = 700;
/** Each run is refreshed up to this share of a lifetime early, so that they do not fall due together. */
const JITTER = 0.25;
const MAX_BYTES = 48 * 2 ** 20;
const BYTES_PER_RUN = 300;
const BYTES_PER_PAGE = 200;
const MAX_RUNS_PER_READ = 1000;
const MAX_SEARCHES_PER_BATCH = 200;

export interface RunSeats {
  /** The same array until the run is written to. */
  readonly pages: readonly PageMasks[];
}

/** Times are by `performance.now()`. */
class Entry implements RunSeats {
  pages: readonly Omit<SeatPage, 'runId'>[] = NO_PAGES;
  readonly lifetimeShare = 1 - JITTER * Math.random();
  /** When the read that gave `pages` began. */
  readAtMs = -Infinity;
  fromMysql = false;
  changedAtMs = -Infinity;
  committedAtMs = -Infinity;
  /** The last time at which `pages` are known to have been right, the journal aside. */
  knownAtMs = -Infinity;
  loading: Promise<void> | undefined = undefined;
  /** Infinity while `loading` waits for its batch. */
  loadingSinceMs = Infinity;

  constructor(readonly runId: string) {}
}

/**
 * Seat state for searches: a second old at most, and never behind this copy's own commits. What was
 * read from MySQL stays current while the journal does not name its run, up to the cache's trust time.
 */
@Injectable()
export class OccupancyReader {
  commitCount = 0;
  private readonly entries = new LRUCache<string, Entry>({
    maxSize: MAX_BYTES,
    sizeCalculation: ({ pages }) =>
      pages.reduce((bytes, { masks }) => bytes + BYTES_PER_PAGE + masks.length, BYTES_PER_RUN),
  });
  private readonly batcher = new Batcher({
    name: 'seat reads',
    maxBatch: MAX_SEARCHES_PER_BATCH,
    run: async (wanted: Entry[][]) => {
      for (const entries of inChunks(wanted.flat(), MAX_RUNS_PER_READ))
        await this.loadBatch(entries);
      return [];
    },
  });

  constructor(
    private readonly source: SeatSource,
    private readonly cache: SeatCache,
    private readonly journal: ChangeJournal,
  ) {
    journal.onChange((runId) => this.noteChange(runId));
    cache.onCommit((change) => this.noteCommit(change));
  }

  async read(run: Run): Promise<Occupancy> {
    const { seats, loading } = this.readAll([run.id]);
    await loading;
    return occupancyOf(run, seats[0]?.pages);
  }

  /** `seats` are fit to use once `loading` is done, or at once if there is none. */
  readAll(runIds: readonly string[]): { seats: RunSeats[]; loading?: Promise<unknown> } {
    const nowMs = performance.now();
    const awaited = new Set<Promise<void>>();
    const wanted: Entry[] = [];
    let isWantedNow = false;
    const seats: Entry[] = [];
    for (const runId of runIds) {
      let entry = this.entries.get(runId);
      if (!entry) this.entries.set(runId, (entry = new Entry(runId)));
      const ageMs = nowMs - this.knownAtMs(entry, nowMs);
      if (ageMs <= MAX_AGE_MS && entry.committedAtMs <= entry.readAtMs) {
        if (!entry.loading && this.isDue(entry, ageMs, nowMs)) wanted.push(entry);
      } else if (
        entry.loading &&
        entry.loadingSinceMs > Math.max(entry.committedAtMs, nowMs - MAX_AGE_MS)
      ) {
        // The load in hand began late enough to be of use.
        awaited.add(entry.loading);
      } else {
        wanted.push(entry);
        isWantedNow = true;
      }
      seats.push(entry);
    }
    if (wanted.length > 0) {
      const loading = this.load(wanted);
      if (isWantedNow) awaited.add(loading);
    }
    return { seats, loading: awaited.size > 1 ? Promise.all(awaited) : [...awaited][0] };
  }

  /** Has the run refreshed at its next use. */
  noteChange(runId: string): void {
    const entry = this.entries.peek(runId);
    if (!entry) return;
    const nowMs = performance.now();
    entry.knownAtMs = this.knownAtMs(entry, nowMs);
    entry.changedAtMs = nowMs;
  }

  /** A copy from Redis may trail the journal, so only MySQL's word is extended by it. */
  private knownAtMs(entry: Entry, nowMs: number): number {
    const { fromMs, untilMs } = this.journal.heard;
    const isUnchanged =
      entry.fromMysql &&
      entry.readAtMs > Math.max(fromMs, entry.changedAtMs) &&
      nowMs - entry.readAtMs < this.cache.trustMs;
    return isUnchanged ? Math.max(entry.knownAtMs, untilMs) : entry.knownAtMs;
  }

  private isDue(entry: Entry, ageMs: number, nowMs: number): boolean {
    return (
      entry.changedAtMs > entry.readAtMs ||
      ageMs > REFRESH_AGE_MS * entry.lifetimeShare ||
      nowMs - entry.readAtMs > this.cache.trustMs * entry.lifetimeShare
    );
  }

  /** Takes the commit's pages if they follow from those in hand. If not, the run is read again. */
  private noteCommit({ runId, pages }: RunChange): void {
    this.commitCount++;
    const entry = this.entries.peek(runId);
    if (!entry) return;
    const kept = new Map(entry.pages.map((page) => [page.page, page]));
    const follows = pages.every(
      ({ page, version }) => version === (kept.get(page)?.version ?? 0) + 1,
    );
    if (entry.loading || !follows) {
      entry.changedAtMs = entry.committedAtMs = performance.now();
      return;
    }
    for (const page of pages) kept.set(page.page, page);
    this.keep(entry, [...kept.values()]);
  }

  private load(entries: Entry[]): Promise<void> {
    const loading: Promise<void> = this.batcher.submit(entries);
    for (const entry of entries) {
      entry.loading = loading;
      entry.loadingSinceMs = Infinity;
    }
    const end = (): void => {
      for (const entry of entries) if (entry.loading === loading) entry.loading = undefined;
    };
    // A failure reaches only those who wait for it.
    loading.then(end, end);
    return loading;
  }

  private async loadBatch(entries: readonly Entry[]): Promise<void> {
    const readAtMs = performance.now();
    const changedIds: string[] = [];
    const quietIds: string[] = [];
    for (const entry of entries) {
      entry.loadingSinceMs = readAtMs;
      (readAtMs - entry.changedAtMs < MAX_AGE_MS ? changedIds : quietIds).push(entry.runId);
    }
    const { pages, fromMysql } = await this.source.read(changedIds, quietIds);
    for (const entry of entries) {
      entry.readAtMs = entry.knownAtMs = readAtMs;
      entry.fromMysql = fromMysql.has(entry.runId);
      this.keep(entry, pages.get(entry.runId) ?? NO_PAGES);
    }
  }

  private keep(entry: Entry, pages: Entry['pages']): void {
    const hasVersion = ({ page, version }: Entry['pages'][number]): boolean =>
      entry.pages.some((kept) => kept.page === page && kept.version === version);
    if (sameMasks(entry.pages, pages) && pages.every(hasVersion)) return;
    // Copies, or each would keep a socket's whole read buffer alive.
    entry.pages = pages.map(({ page, version, masks }) => ({
      page,
      version,
      masks: Buffer.from(masks),
    }));
    // An entry that was evicted meanwhile may have missed a change, and must stay out.
    if (this.entries.peek(entry.runId) !== entry) return;
    this.entries.delete(entry.runId);
    this.entries.set(entry.runId, entry);
  }
}
