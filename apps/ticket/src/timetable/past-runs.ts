import { Injectable } from '@nestjs/common';
import { Database } from '@railseat/mysql';
import { Clock } from '@railseat/runtime';
import { DAY_MS, noChanges, parseRunId, type Run, Timetable } from '@railseat/timetable';
import { LRUCache } from 'lru-cache';
import { SoldSpans } from './sold-spans';
import { readAsOf, revisionAt } from './timetable-log';
import { TimetableStore } from './timetable-store';

/** For this long after it ends, changes of the timetable keep a sold run as it ran. */
export const KEPT_AFTER_ARRIVAL_MS = 2 * DAY_MS;
const CACHED_RUNS = 1000;

/** Finds sold runs of any age. The timetable in memory answers only for recent and future ones. */
@Injectable()
export class PastRuns {
  private readonly cache = new LRUCache<string, Run>({ max: CACHED_RUNS });
  private readonly spans: SoldSpans;

  constructor(
    private readonly store: TimetableStore,
    private readonly database: Database,
    private readonly clock: Clock,
  ) {
    this.spans = new SoldSpans(database);
  }

  async find(id: string): Promise<Run | undefined> {
    const current = this.store.current.run(id);
    const day = parseRunId(id)?.day;
    if (day === undefined) return undefined;
    // Until a day after its service date, any run is safe from being forgotten.
    const settledMs = (day + 1) * DAY_MS;
    const endMs = Math.max(settledMs, current?.endMs ?? 0);
    if (this.clock.now() <= endMs) return current;
    const run = this.cache.get(id) ?? (await this.asOf(id, endMs));
    if (run) this.cache.set(id, run);
    return run ?? current;
  }

  /** Builds a timetable of just the run's train, as it stood then. */
  private async asOf(id: string, instantMs: number): Promise<Run | undefined> {
    const train = await this.spans.trainOf(id);
    if (train === undefined) return undefined;
    const sql = this.database;
    const revision = await revisionAt(sql, instantMs);
    const then = noChanges();
    await readAsOf(sql, revision, 'pins', [id], then);
    await readAsOf(sql, revision, 'controls', [id], then);
    const pin = then.pins.get(id);
    if (!pin) await readAsOf(sql, revision, 'trains', [train], then);
    const variants = (pin?.train ?? then.trains.get(train))?.variants ?? [];
    const stops = [...variants.flatMap((variant) => variant.stops), ...(pin?.stops ?? [])];
    const consists = variants.flatMap((variant) => variant.consist ?? []);
    await readAsOf(sql, revision, 'stations', [...new Set(stops.map((s) => s.station))], then);
    await readAsOf(sql, revision, 'consists', consists, then);
    return (await Timetable.EMPTY.with(then, revision)).run(id);
  }
}
