import { type FreeSeat, seatGroup } from './group-choice';
import type { Seat, SeatPool } from './layout';
import type { Occupancy } from './occupancy';
import { type TripPart, tripWithSeatChanges } from './seat-changes';
import type { Stretch } from './stretch';
import { meets, type Traveller, type Wish } from './wish';

export interface ChoiceContext {
  readonly pool: SeatPool;
  readonly occupancy: Occupancy;
  readonly stretch: Stretch;
  /** From 0 to 1: where in the train ties are broken from. Rival choosers should differ in it. */
  readonly start: number;
  /** How often a traveller may change seats on the way, when no seat is free for all of it. */
  readonly maxSeatChanges?: number;
}

export interface Placement extends TripPart {
  /** A position in the list of travellers. */
  readonly traveller: number;
}

export type NoSeats = 'sold-out' | 'wish-unmet';

/**
 * Places every traveller or none. Each class's travellers sit as close together as they can, in the
 * seats that the stretch fits most tightly, which keeps long gaps whole for long journeys.
 */
export function chooseSeats(
  context: ChoiceContext,
  travellers: readonly Traveller[],
): Placement[] | NoSeats {
  const tripsByClass = new Map<string, TripPart[][]>();
  const placements: Placement[] = [];
  for (const [traveller, { class: seatClass }] of travellers.entries()) {
    let trips = tripsByClass.get(seatClass);
    if (!trips) {
      const wishes = travellers
        .filter((other) => other.class === seatClass)
        .map(({ wish }) => wish);
      const found = tripsOf(context, context.pool.seatsOf(seatClass), wishes);
      if (typeof found === 'string') return found;
      tripsByClass.set(seatClass, (trips = found));
    }
    for (const { seat, fromStop, toStop } of trips.shift() ?? []) {
      placements.push({ traveller, seat, fromStop, toStop });
    }
  }
  return placements;
}

type Wishes = readonly (Wish | undefined)[];

function tripsOf(
  context: ChoiceContext,
  seats: readonly Seat[],
  wishes: Wishes,
): TripPart[][] | NoSeats {
  const { fromStop, toStop } = context.stretch;
  const chosen =
    wishes.length === 1 && !wishes[0]
      ? tightestSeat(context, seats)
      : wholeSeats(context, seats, wishes);
  if (typeof chosen !== 'string') return chosen.map((seat) => [{ seat, fromStop, toStop }]);
  return (context.maxSeatChanges ? splitTrips(context, seats, wishes) : undefined) ?? chosen;
}

const indexesBySeats = new WeakMap<readonly Seat[], Uint16Array>();

/** The common case: one traveller with no wish. */
function tightestSeat(
  { occupancy, stretch, start }: ChoiceContext,
  seats: readonly Seat[],
): Seat[] | NoSeats {
  let indexes = indexesBySeats.get(seats);
  if (!indexes) indexesBySeats.set(seats, (indexes = Uint16Array.from(seats, (s) => s.index)));
  const best = seats[occupancy.tightest(indexes, stretch, Math.floor(start * seats.length))];
  return best ? [best] : 'sold-out';
}

function wholeSeats(
  { occupancy, stretch, start }: ChoiceContext,
  seats: readonly Seat[],
  wishes: Wishes,
): Seat[] | NoSeats {
  const free: FreeSeat[] = [];
  for (const seat of seats) {
    const slack = occupancy.slack(seat.index, stretch);
    if (slack >= 0) free.push({ seat, slack });
  }
  if (free.length < wishes.length) return 'sold-out';
  return seatGroup(free, wishes, start) ?? 'wish-unmet';
}

/** Each trip takes one seat of every leg, so this fails only if some leg has too few. */
function splitTrips(
  context: ChoiceContext,
  seats: readonly Seat[],
  wishes: Wishes,
): TripPart[][] | undefined {
  const occupancy = context.occupancy.fork();
  const trips: TripPart[][] = [];
  for (const required of [true, false]) {
    for (const [traveller, wish] of wishes.entries()) {
      if (Boolean(wish?.required) !== required) continue;
      const allowed = required ? seats.filter((seat) => meets(seat, wish)) : seats;
      const trip = tripWithSeatChanges(
        occupancy,
        allowed,
        context.stretch,
        context.maxSeatChanges ?? 0,
      );
      if (!trip) return undefined;
      for (const part of trip) occupancy.take(part.seat.index, part);
      trips[traveller] = trip;
    }
  }
  return trips;
}
