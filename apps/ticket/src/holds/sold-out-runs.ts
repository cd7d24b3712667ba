import { countAllPairs, type Stretch } from '@railseat/seating';
import type { Run } from '@railseat/timetable';
import { LRUCache } from 'lru-cache';
import type { SeatRequest } from '../booking/seat-picker';
import { occupancyOf, type PageMasks, sameMasks } from '../seat-cache/seat-pages';

const MAX_RUNS = 200;

interface Counted {
  readonly layout: Run['layout'];
  readonly pages: readonly PageMasks[];
  readonly byClass: Map<string, (stretch: Stretch) => number>;
}

/** Counts of free seats on the runs that lately turned buyers away, made once for each state. */
export class SoldOutRuns {
  private readonly runs = new LRUCache<string, Counted>({ max: MAX_RUNS });

  record({ id, layout }: Run, pages: readonly PageMasks[]): void {
    const known = this.runs.get(id);
    if (known?.layout === layout && sameMasks(known.pages, pages)) return;
    this.runs.set(id, { layout, pages, byClass: new Map() });
  }

  /** Whether the run, as last recorded, has too few seats for the party however they are chosen. */
  lacksSeats(run: Run, request: SeatRequest): boolean {
    const counted = this.runs.peek(run.id);
    if (counted?.layout !== run.layout) return false;
    const { passengers, fromStop, toStop, allowSeatChanges } = request;
    return passengers.some(({ class: seatClass }) => {
      let free = counted.byClass.get(seatClass);
      if (!free) {
        free = countAllPairs(occupancyOf(run, counted.pages), run.layout.seatsOf(seatClass));
        counted.byClass.set(seatClass, free);
      }
      const wanted = passengers.filter((other) => other.class === seatClass).length;
      if (!allowSeatChanges) return free(request) < wanted;
      for (let leg = fromStop; leg < toStop; leg++) {
        if (free({ fromStop: leg, toStop: leg + 1 }) < wanted) return true;
      }
      return false;
    });
  }
}
