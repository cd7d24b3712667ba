import { type Layout, MAX_STOPS, type Seat, type Stretch } from '@railseat/seating';
import { at } from './at';
import type { Stop } from './route';

/**
 * For each old stop, its index among the new ones, or null. The order of stops is kept, since
 * tickets that did not overlap must not come to. Stops that tickets use are matched before others.
 */
export function alignStops(
  old: readonly Stop[],
  next: readonly Stop[],
  tickets: readonly Stretch[],
): (number | null)[] {
  const boarded = new Set(tickets.map((ticket) => ticket.fromStop));
  const left = new Set(tickets.map((ticket) => ticket.toStop));
  const worth = (from: number, to: number): number => {
    const { station, boarding, alighting } = at(next, to);
    if (station.code !== at(old, from).station.code) return -1;
    const uses = Number(boarding && boarded.has(from)) + Number(alighting && left.has(from));
    return 1 + uses * MAX_STOPS;
  };

  // The heaviest common subsequence: `best` is the most that two tails can be worth.
  const width = next.length + 1;
  const table = new Int32Array((old.length + 1) * width);
  const best = (from: number, to: number): number => at(table, from * width + to);
  const matched = (from: number, to: number): number => worth(from, to) + best(from + 1, to + 1);
  for (let from = old.length - 1; from >= 0; from--) {
    for (let to = next.length - 1; to >= 0; to--) {
      table[from * width + to] = Math.max(
        matched(from, to),
        best(from + 1, to),
        best(from, to + 1),
      );
    }
  }
  const sources = old.map((): number | null => null);
  for (let from = 0, to = 0; from < old.length && to < next.length;) {
    if (best(from, to) === matched(from, to)) sources[from++] = to++;
    else if (best(from, to) === best(from + 1, to)) from++;
    else to++;
  }
  return sources;
}

/** For each sold seat that the new coaches still have, its index in them. */
export function alignSeats(old: Layout, next: Layout, sold: Iterable<number>): Map<number, number> {
  const indexes = [...new Set(sold)].sort((a, b) => a - b);
  if (old === next) return new Map(indexes.map((index) => [index, index]));
  const nameOf = (seat: Seat): string => `${seat.coach}\n${seat.class}\n${seat.label ?? ''}`;
  // Standing places share a name, so each name has a list, with its first place last.
  const unclaimed = new Map<string, number[]>();
  for (const seat of next.seats.toReversed()) {
    const namesakes = unclaimed.get(nameOf(seat));
    if (namesakes) namesakes.push(seat.index);
    else unclaimed.set(nameOf(seat), [seat.index]);
  }
  const sources = new Map<number, number>();
  for (const index of indexes) {
    const source = unclaimed.get(nameOf(old.seat(index)))?.pop();
    if (source !== undefined) sources.set(index, source);
  }
  return sources;
}
