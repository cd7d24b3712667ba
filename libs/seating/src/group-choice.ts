import { MAX_SEATS, type Seat } from './layout';
import { Matching } from './matching';
import { meets, type Wish } from './wish';

export interface FreeSeat {
  readonly seat: Seat;
  /** The free legs that adjoin the stretch on this seat. */
  readonly slack: number;
}

type Wishes = readonly (Wish | undefined)[];

/**
 * Seats a group of one class among enough free seats, which are in the order of the train. Wishes
 * come first, then closeness, then tightness of fit. Undefined if a required wish cannot be met.
 */
export function seatGroup(
  free: readonly FreeSeat[],
  wishes: Wishes,
  start: number,
): Seat[] | undefined {
  if (wishes.every((wish) => !wish))
    return closest(free, neighbours(free.length, wishes.length), start);
  const candidates = candidatesOf(free, wishes);
  return candidates && closest(free, matchings(free.length, candidates), start);
}

/** Gives the group that starts at a free seat, as each traveller's position in the free seats. */
type Groups = (from: number) => readonly number[] | undefined;

function closest(free: readonly FreeSeat[], groupAt: Groups, start: number): Seat[] {
  const first = Math.floor(start * free.length);
  let best: readonly number[] = [];
  let bestCost = Infinity;
  for (let from = 0; from < free.length; from++) {
    const group = groupAt(from);
    if (!group) break;
    const turn = (from - first + free.length) % free.length;
    const cost = costOf(free, group) + turn / free.length;
    if (cost >= bestCost) continue;
    best = [...group];
    bestCost = cost;
  }
  return best.map((position) => (free[position] as FreeSeat).seat);
}

function neighbours(freeCount: number, size: number): Groups {
  const group = new Array<number>(size);
  return (from) => {
    if (from + size > freeCount) return undefined;
    for (let member = 0; member < size; member++) group[member] = from + member;
    return group;
  };
}

/** The free seats that each traveller may take, once the wishes that cannot be met are dropped. */
function candidatesOf(free: readonly FreeSeat[], wishes: Wishes): number[][] | undefined {
  const everySeat = free.map((_, position) => position);
  const candidates = wishes.map(() => everySeat);
  const matching = new Matching();
  for (const required of [true, false]) {
    for (const [traveller, wish] of wishes.entries()) {
      if (!wish || Boolean(wish.required) !== required) continue;
      const wanted = everySeat.filter((position) => meets((free[position] as FreeSeat).seat, wish));
      // Rivals can take all but one of this many, so further seats change nothing.
      if (matching.add(traveller, wanted.slice(0, wishes.length))) candidates[traveller] = wanted;
      else if (required) return undefined;
    }
  }
  return candidates;
}

/** For each start in rising order, the shortest run of free seats that has one for everybody. */
function matchings(freeCount: number, candidates: readonly (readonly number[])[]): Groups {
  const size = candidates.length;
  const skipped = candidates.map(() => 0);
  let last = size - 1;
  return (from) => {
    const nearest = candidates.map((positions, traveller) => {
      let skip = skipped[traveller] ?? 0;
      while ((positions[skip] ?? Infinity) < from) skipped[traveller] = ++skip;
      return positions.slice(skip, skip + size);
    });
    last = Math.max(last, from + size - 1, ...nearest.map((positions) => positions[0] ?? Infinity));
    for (; last < freeCount; last++) {
      const matching = new Matching();
      const within = (positions: number[]): number[] =>
        positions.filter((position) => position <= last);
      if (nearest.every((positions, traveller) => matching.add(traveller, within(positions)))) {
        return matching.seats();
      }
    }
    return undefined;
  };
}

/** Each of distance and slack outweighs everything after it. */
const WEIGHT = 2 ** 11;

function costOf(free: readonly FreeSeat[], group: readonly number[]): number {
  let [lowest, highest, slack] = [Infinity, 0, 0];
  for (const position of group) {
    lowest = Math.min(lowest, position);
    highest = Math.max(highest, position);
    slack += (free[position] as FreeSeat).slack;
  }
  const [first, last] = [(free[lowest] as FreeSeat).seat, (free[highest] as FreeSeat).seat];
  const between = last.order - first.order + 1 - group.length;
  return (
    (distanceOf(first, last, between) * WEIGHT + slack) * WEIGHT + Math.min(between, WEIGHT - 1)
  );
}

/** Side by side, then one row, then neighbouring rows, then more rows of one coach, then anywhere. */
function distanceOf(first: Seat, last: Seat, seatsBetween: number): number {
  if (first.coach !== last.coach) return 2 * MAX_SEATS + seatsBetween;
  if (first.row === last.row) return seatsBetween === 0 ? 0 : 1;
  return 1 + last.row - first.row;
}
