import type { Layout, Seat } from './layout';
import type { Occupancy } from './occupancy';
import type { Stretch } from './stretch';

export interface Traveller {
  readonly class: string;
}

export interface ChoiceContext {
  readonly layout: Layout;
  readonly occupancy: Occupancy;
  readonly stretch: Stretch;
  /** From 0 to 1: where in the train ties are broken from. Rival choosers should differ in it. */
  readonly start: number;
}

interface FreeSeat {
  readonly seat: Seat;
  readonly slack: number;
}

/**
 * One seat per traveller, in their order, or undefined if a class has too few. Each class's
 * travellers sit as close together as they can, in the seats that the stretch fits most tightly,
 * which keeps long gaps whole for long journeys.
 */
export function chooseSeats(
  context: ChoiceContext,
  travellers: readonly Traveller[],
): Seat[] | undefined {
  const groups = new Map<string, Seat[]>();
  const chosen: Seat[] = [];
  for (const { class: seatClass } of travellers) {
    let group = groups.get(seatClass);
    if (!group) {
      const size = travellers.filter((other) => other.class === seatClass).length;
      const seats = context.layout.seatsOf(seatClass);
      group = size === 1 ? tightestSeat(context, seats) : closestGroup(context, seats, size);
      groups.set(seatClass, group);
    }
    const seat = group.shift();
    if (!seat) return undefined;
    chosen.push(seat);
  }
  return chosen;
}

function tightestSeat(
  { occupancy, stretch, start }: ChoiceContext,
  seats: readonly Seat[],
): Seat[] {
  const first = Math.floor(start * seats.length);
  let best: Seat[] = [];
  let bestSlack = Infinity;
  for (let step = 0; step < seats.length && bestSlack > 0; step++) {
    const seat = seats[(first + step) % seats.length] as Seat;
    const slack = occupancy.slack(seat.index, stretch);
    if (slack < 0 || slack >= bestSlack) continue;
    best = [seat];
    bestSlack = slack;
  }
  return best;
}

/** The best run of `size` free seats that follow one another in the layout. */
function closestGroup(
  { occupancy, stretch, start }: ChoiceContext,
  seats: readonly Seat[],
  size: number,
): Seat[] {
  const free: FreeSeat[] = [];
  for (const seat of seats) {
    const slack = occupancy.slack(seat.index, stretch);
    if (slack >= 0) free.push({ seat, slack });
  }
  const groupCount = free.length - size + 1;
  const first = Math.floor(start * groupCount);
  let best = { from: 0, to: 0, cost: Infinity };
  for (let step = 0; step < groupCount; step++) {
    const from = (first + step) % groupCount;
    const cost = costOf(free, from, from + size);
    if (cost < best.cost) best = { from, to: from + size, cost };
  }
  return free.slice(best.from, best.to).map(({ seat }) => seat);
}

/** Each of distance, slack and the seats in between outweighs everything after it. */
const WEIGHT = 2 ** 14;

function costOf(free: readonly FreeSeat[], from: number, to: number): number {
  const first = (free[from] as FreeSeat).seat;
  const last = (free[to - 1] as FreeSeat).seat;
  const between = last.index - first.index + 1 - (to - from);
  let slack = 0;
  for (let at = from; at < to; at++) slack += (free[at] as FreeSeat).slack;
  return (distanceOf(first, last, between) * WEIGHT + slack) * WEIGHT + between;
}

/** 0 is side by side, 1 is neighbouring rows, then more rows of one coach, then anywhere. */
function distanceOf(first: Seat, last: Seat, seatsBetween: number): number {
  if (first.coach !== last.coach) return WEIGHT + seatsBetween;
  const rowsApart = last.row - first.row;
  return rowsApart === 0 && seatsBetween > 0 ? 1 : rowsApart;
}
