import type { Stretch } from '@railseat/seating';
import { alignSeats, alignStops } from './alignment';
import { at } from './at';
import { type PinDefinition, PinnedRoute } from './pin';
import type { Run } from './run';
import type { Successor } from './succession';

/** An order's live tickets on one run. */
export interface Booking extends Stretch {
  readonly orderId: string;
  readonly seats: readonly number[];
}

export interface SoldRun {
  readonly run: Run;
  /** The number that it was first sold under. */
  readonly soldAs: string;
  readonly bookings: readonly Booking[];
}

export type RunChange = 'times' | 'number' | 'stops' | 'coaches';

/** What a change of the timetable does to a run with tickets. */
export interface Verdict {
  /** Undefined when the new calendar gives the run its old id and indexes anyway. */
  readonly pin?: PinDefinition;
  readonly changes: readonly RunChange[];
  readonly stranded: readonly { readonly booking: Booking; readonly reason: string }[];
}

const UNTOUCHED: Verdict = { changes: [], stranded: [] };

/** Whether a run goes on as it was, fares aside, so that its tickets need not even be read. */
export function isUntouched(run: Run, { run: next, double }: Successor): boolean {
  if (!next || double || next.id !== run.id || run.route instanceof PinnedRoute) return false;
  return changesOf(run, next, [...run.stops.keys()]).length === 0;
}

export function judge(sold: SoldRun, successor: Successor, nowMs: number): Verdict {
  const { run, bookings } = sold;
  const { run: next, double } = successor;
  if (bookings.length === 0) return UNTOUCHED;
  if (run.arrivalMs(run.stops.length - 1) <= nowMs) {
    return { ...UNTOUCHED, pin: { ...frozen(sold), replaces: next?.id } };
  }
  if (!next || double) {
    const reason = double
      ? `${run.train} would also be on sale as ${double.train}`
      : `${run.train} would no longer run on ${run.date}`;
    return { changes: [], stranded: bookings.map((booking) => ({ booking, reason })) };
  }

  const stops = alignStops(run.stops, next.stops, bookings);
  const soldSeats = bookings.flatMap((booking) => booking.seats);
  const seats = alignSeats(run.layout, next.layout, soldSeats);
  const stranded = bookings.flatMap((booking) => {
    const reason = lostStop(run, next, stops, booking) ?? lostSeat(run, seats, booking);
    return reason ? [{ booking, reason }] : [];
  });
  const changes = changesOf(run, next, stops);
  const moved = [...seats].some(([index, source]) => index !== source) ? [...seats] : [];
  const inPlace = stops.every((source, stop) => source === stop);
  if (next.id === run.id && inPlace && moved.length === 0) return { changes, stranded };
  return { changes, stranded, pin: { ...pinOf(sold, next, stops, moved), replaces: next.id } };
}

/** A run that has finished stays as it ran. */
function frozen(sold: SoldRun): PinDefinition {
  const { run } = sold;
  return run.route instanceof PinnedRoute
    ? run.route.pin
    : pinOf(sold, run, [...run.stops.keys()], []);
}

function pinOf(
  { run, soldAs }: SoldRun,
  { route, date }: Run,
  sources: readonly (number | null)[],
  seats: PinDefinition['seats'],
): PinDefinition {
  return {
    runId: run.id,
    soldAs,
    date,
    train: { ...route.train, variants: [{ ...route.variant, calendar: {} }] },
    consist: route.consist,
    stops: sources.map((source, stop) => ({ station: at(run.stops, stop).station.code, source })),
    seats,
  };
}

function lostStop(
  run: Run,
  next: Run,
  sources: readonly (number | null)[],
  { fromStop, toStop }: Stretch,
): string | undefined {
  for (const [stop, use] of [
    [fromStop, 'boarding'],
    [toStop, 'alighting'],
  ] as const) {
    const { name } = at(run.stops, stop).station;
    const source = at(sources, stop);
    if (source === null) return `${run.train} would no longer call at ${name} on this journey`;
    if (!at(next.stops, source)[use]) return `${run.train} would not allow ${use} at ${name}`;
  }
  return undefined;
}

function lostSeat(
  run: Run,
  kept: ReadonlyMap<number, number>,
  booking: Booking,
): string | undefined {
  const lost = booking.seats.find((index) => !kept.has(index));
  if (lost === undefined) return undefined;
  const { coach, label, class: seatClass } = run.layout.seat(lost);
  return `Coach ${coach} would no longer have ${label ? `the seat ${label}` : 'this place'} (${seatClass})`;
}

function changesOf(run: Run, next: Run, sources: readonly (number | null)[]): RunChange[] {
  const changes = new Set<RunChange>();
  for (const [stop, { boarding, alighting }] of run.stops.entries()) {
    const source = at(sources, stop);
    const now = source === null ? undefined : at(next.stops, source);
    if (boarding !== Boolean(now?.boarding) || alighting !== Boolean(now?.alighting)) {
      changes.add('stops');
    }
    if (source === null || !now) continue;
    const leaves = boarding && now.boarding && run.departureMs(stop) !== next.departureMs(source);
    const comes = alighting && now.alighting && run.arrivalMs(stop) !== next.arrivalMs(source);
    if (leaves || comes) changes.add('times');
  }
  if (run.train !== next.train) changes.add('number');
  const [old, fresh] = [run.layout.coaches, next.layout.coaches];
  if (old !== fresh && JSON.stringify(old) !== JSON.stringify(fresh)) changes.add('coaches');
  return [...changes];
}
