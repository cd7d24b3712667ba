import type { Run } from '@railseat/timetable';
import { LRUCache } from 'lru-cache';
import type { SeatRequest } from '../booking/seat-picker';
import { occupancyOf, type PageMasks, sameMasks } from '../seat-cache/seat-pages';
import { FreeCounts } from './free-counts';

const MAX_RUNS = 200;

interface Counted {
  readonly pages: readonly PageMasks[];
  readonly counts: FreeCounts;
}

/** Counts of free seats on the runs that lately turned buyers away, made once for each state. */
export class SoldOutRuns {
  private readonly runs = new LRUCache<string, Counted>({ max: MAX_RUNS });

  record(run: Run, pages: readonly PageMasks[]): void {
    const known = this.runs.get(run.id);
    if (known?.counts.layout === run.layout && sameMasks(known.pages, pages)) return;
    this.runs.set(run.id, { pages, counts: new FreeCounts(run.layout, occupancyOf(run, pages)) });
  }

  /** Whether the run, as last recorded, has too few seats for the party however they are chosen. */
  lacksSeats(run: Run, request: SeatRequest): boolean {
    const counts = this.runs.peek(run.id)?.counts;
    return counts?.layout === run.layout && counts.lacksSeats(request);
  }
}
