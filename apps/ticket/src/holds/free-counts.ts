import { countAllPairs, type Layout, type Occupancy, type Stretch } from '@railseat/seating';
import type { SeatRequest } from '../booking/seat-picker';

/** One state of a run's seats, counted once for each class to answer many requests. */
export class FreeCounts {
  private readonly byClass = new Map<string, (stretch: Stretch) => number>();

  /** The occupancy must not change while this is in use. */
  constructor(
    readonly layout: Layout,
    private readonly occupancy: Occupancy,
  ) {}

  /** Whether there are too few seats for the party however they are chosen. */
  lacksSeats(request: SeatRequest): boolean {
    const { passengers, fromStop, toStop, allowSeatChanges } = request;
    return passengers.some(({ class: seatClass }) => {
      let free = this.byClass.get(seatClass);
      if (!free) {
        free = countAllPairs(this.occupancy, this.layout.seatsOf(seatClass));
        this.byClass.set(seatClass, free);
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
