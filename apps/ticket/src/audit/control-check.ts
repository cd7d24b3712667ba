import type { Layout, Seat } from '@railseat/seating';
import type { Run } from '@railseat/timetable';
import { blockedBy } from '../booking/restrictions';
import { type Allocation, type Hold, ownedAllocations, tripOf } from '../holds/hold';
import type { Finding } from './mask-check';

const indexes = new WeakMap<Layout, ReadonlyMap<number, Seat>>();

/** Once for each layout, since a run may have one ticket and a thousand seats. */
function seatsByIndex(layout: Layout): ReadonlyMap<number, Seat> {
  const seats = indexes.get(layout) ?? new Map(layout.seats.map((seat) => [seat.index, seat]));
  indexes.set(layout, seats);
  return seats;
}

/** Checks a run's live holds against its coaches, its blocks and its cancellation. */
export function checkControls(run: Run, holds: readonly Hold[]): Finding[] {
  const { cancelledAtMs = Infinity, blocks = [] } = run.controls ?? {};
  const clear = blocks.filter((block) => !block.hasTickets);
  const blocked = blockedBy(clear, run.layout, run.stops.length - 1);
  const seats = seatsByIndex(run.layout);

  const faultOf = (hold: Hold, place: Allocation): string | undefined => {
    const seat = seats.get(place.seat);
    if (seat?.coach !== place.coach || seat.label !== place.label || seat.class !== place.class) {
      return 'which is not that seat in the coaches of the run';
    }
    if (!blocked.isFree(place.seat, place)) return 'which is blocked';
    const arrivalMs = run.arrivalMs(tripOf(hold, place.passenger).toStop);
    return arrivalMs > cancelledAtMs ? 'though the run is cancelled' : undefined;
  };
  return holds.flatMap((hold) =>
    ownedAllocations(hold).flatMap((place): Finding[] => {
      const fault = faultOf(hold, place);
      const seat = `coach ${place.coach}, seat ${place.label ?? 'standing'}`;
      return fault
        ? [{ kind: 'controls', subject: run.id, detail: `Hold ${hold.id} has ${seat}, ${fault}` }]
        : [];
    }),
  );
}
