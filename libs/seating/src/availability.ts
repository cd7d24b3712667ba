import type { Seat } from './layout';
import { type Occupancy, pageOf } from './occupancy';
import type { Stretch } from './stretch';

/** How many of the seats are free on every leg of the stretch. */
export function countFree(occupancy: Occupancy, seats: readonly Seat[], stretch: Stretch): number {
  if (occupancy.isUntouched) return seats.length;
  let free = seats.length;
  for (const { page, indexes } of pagesOf(seats)) {
    if (!occupancy.hasPage(page)) continue;
    for (const index of indexes) if (!occupancy.isFree(index, stretch)) free--;
  }
  return free;
}

type Paged = { readonly page: number; readonly indexes: number[] }[];

const pagedSeats = new WeakMap<readonly Seat[], Paged>();

/** Lets a count pass over the pages on which nothing is sold. */
function pagesOf(seats: readonly Seat[]): Paged {
  let paged = pagedSeats.get(seats);
  if (paged) return paged;
  pagedSeats.set(seats, (paged = []));
  for (const { index } of seats) {
    const last = paged.at(-1);
    if (last?.page === pageOf(index)) last.indexes.push(index);
    else paged.push({ page: pageOf(index), indexes: [index] });
  }
  return paged;
}

/** Counts every stretch at once, at a cost of seats plus pairs rather than seats times pairs. */
export function countAllPairs(
  occupancy: Occupancy,
  seats: readonly Seat[],
): (stretch: Stretch) => number {
  const stops = occupancy.legCount + 1;
  const counts = new Int32Array(stops * stops);
  const at = (fromStop: number, toStop: number): number =>
    fromStop < 0 || toStop >= stops ? 0 : (counts[fromStop * stops + toStop] ?? 0);

  for (const seat of seats) {
    for (const { fromStop, toStop } of occupancy.gaps(seat.index)) {
      counts[fromStop * stops + toStop] = at(fromStop, toStop) + 1;
    }
  }
  // A stretch is served by every gap that starts no later and ends no earlier.
  for (let from = 0; from < stops; from++) {
    for (let to = stops - 1; to > from; to--) {
      const wider = at(from - 1, to) + at(from, to + 1) - at(from - 1, to + 1);
      counts[from * stops + to] = at(from, to) + wider;
    }
  }
  return ({ fromStop, toStop }) => at(fromStop, toStop);
}
