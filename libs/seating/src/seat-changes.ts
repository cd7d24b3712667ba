import type { Seat } from './layout';
import type { Occupancy } from './occupancy';
import type { Stretch } from './stretch';

export interface TripPart extends Stretch {
  readonly seat: Seat;
}

/**
 * Covers a stretch with the fewest of these seats, by always taking the one that stays free the
 * longest. Undefined if some leg has no free seat, or it takes more than `maxChanges`.
 */
export function tripWithSeatChanges(
  occupancy: Occupancy,
  seats: readonly Seat[],
  { fromStop, toStop }: Stretch,
  maxChanges: number,
): TripPart[] | undefined {
  const parts: TripPart[] = [];
  for (let stop = fromStop; stop < toStop;) {
    if (parts.length > maxChanges) return undefined;
    const coach = parts.at(-1)?.seat.coach;
    let best: TripPart | undefined;
    for (const seat of seats) {
      const reach = occupancy.nextTakenLeg(seat.index, stop, toStop);
      const nearer = reach === best?.toStop && seat.coach === coach && best.seat.coach !== coach;
      if (reach > (best?.toStop ?? stop) || nearer) best = { seat, fromStop: stop, toStop: reach };
    }
    if (!best) return undefined;
    parts.push(best);
    stop = best.toStop;
  }
  return parts;
}
