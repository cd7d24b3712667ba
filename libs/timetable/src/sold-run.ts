import type { Layout, Stretch } from '@railseat/seating';
import { alignSeats, alignStops } from './alignment';
import { at } from './at';
import type { ConsistDefinition } from './definition';
import { type PinDefinition, PinnedRoute, rearrange } from './pin';
import type { Run } from './run';
import { Stock } from './stock';
import type { Successor } from './succession';

/** An order's live tickets on one run. */
export interface Booking extends Stretch {
  readonly orderId: string;
  /** Not the order's id for tickets that a change has bought. */
  readonly holdId: string;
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
  if (bookings.length === 0 && !run.controls) return UNTOUCHED;
  if (run.endMs <= nowMs) {
    return { ...UNTOUCHED, pin: { ...frozen(sold), replaces: next?.id } };
  }
  if (!next && bookings.length === 0) {
    return { ...UNTOUCHED, pin: { ...frozen(sold), replaces: undefined, withdrawn: true } };
  }
  if (!next || (double && bookings.length > 0)) {
    const reason = double
      ? `${run.train} would also be on sale as ${double.train}`
      : `${run.train} would no longer run on ${run.date}`;
    return { changes: [], stranded: bookings.map((booking) => ({ booking, reason })) };
  }

  const stops = alignStops(run.stops, next.stops, bookings);
  const soldSeats = bookings.flatMap((booking) => booking.seats);
  const swappedIn = run.controls?.consist;
  const layout = swappedIn ? Stock.of(swappedIn.coaches).layout : next.layout;
  const seats = alignSeats(run.layout, layout, soldSeats);
  const stranded = bookings.flatMap((booking) => {
    const reason = lostStop(run, next, stops, booking) ?? lostSeat(run, seats, booking);
    return reason ? [{ booking, reason }] : [];
  });
  const changes = changesOf(run, next, stops).filter((one) => !swappedIn || one !== 'coaches');
  const moved = movedOf(seats);
  const inPlace = stops.every((source, stop) => source === stop);
  if (!swappedIn && next.id === run.id && inPlace && moved.length === 0)
    return { changes, stranded };
  const pin = { ...pinOf(sold, next, stops, moved), replaces: next.id };
  return { changes, stranded, pin: swappedIn ? withConsist(pin, next, swappedIn) : pin };
}

/** A run with other coaches. Of the sold seats, those that they have too keep their indexes. */
export function swapConsist(
  run: Run,
  consist: ConsistDefinition,
  soldSeats: readonly number[],
): { pin: PinDefinition; layout: Layout; keptSeats: ReadonlySet<number> } {
  const { layout } = Stock.of(consist.coaches);
  const kept = alignSeats(run.layout, layout, soldSeats);
  const seats = movedOf(kept);
  const pin = { replaces: run.id, ...frozen({ run, soldAs: run.train }), seats };
  return {
    pin: withConsist(pin, run, consist),
    layout: seats.length === 0 ? layout : rearrange(layout, seats),
    keptSeats: new Set(kept.keys()),
  };
}

/** The classes that `planned` has keep their prices. The consist prices only those that it adds. */
function withConsist(pin: PinDefinition, planned: Run, consist: ConsistDefinition): PinDefinition {
  const added = Object.entries(consist.factors ?? {}).filter(
    ([key]) => !planned.layout.classes.includes(at(key.split(':'), 0)),
  );
  const factors = { ...Object.fromEntries(added), ...planned.route.consist?.factors };
  const variant = { ...at(pin.train.variants, 0), consist: consist.name, coaches: undefined };
  return { ...pin, train: { ...pin.train, variants: [variant] }, consist: { ...consist, factors } };
}

function movedOf(seats: ReadonlyMap<number, number>): PinDefinition['seats'] {
  return [...seats].some(([index, source]) => index !== source) ? [...seats] : [];
}

/** The run as it now stands. */
function frozen(sold: Omit<SoldRun, 'bookings'>): PinDefinition {
  const { run } = sold;
  return run.route instanceof PinnedRoute
    ? run.route.pin
    : pinOf(sold, run, [...run.stops.keys()], []);
}

function pinOf(
  { run, soldAs }: Omit<SoldRun, 'bookings'>,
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
