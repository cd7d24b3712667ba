import type { Call } from '../calls';
import { clockSeconds } from '../clock';
import { type Findings, quoted, UnusableValue } from '../findings';
import type { FeedFiles, Fields } from './feed-files';
import { type FeedStop, stationOf } from './places';
import type { Trip } from './trips';

const FILE = 'stop_times.txt';

/** A blank time is NaN until it is estimated, and `km` is in the feed's unit until it is converted. */
export interface StopTime extends Call {
  readonly sequence: number;
  readonly stop: FeedStop;
}

/** The stops of each trip, in order. A trip with a row that cannot be read is reported and left out. */
export function readStopTimes(
  feed: FeedFiles,
  trips: ReadonlyMap<string, Trip | undefined>,
  stops: ReadonlyMap<string, FeedStop>,
): Map<Trip, StopTime[]> {
  const { findings } = feed.context;
  const byTrip = new Map<Trip, StopTime[]>();
  for (const trip of trips.values()) if (trip) byTrip.set(trip, []);
  const unknown = new Set<string>();

  feed.each(FILE, ['trip_id', 'stop_sequence', 'arrival_time', 'departure_time'], (field, row) => {
    const id = field('trip_id');
    const trip = trips.get(id);
    if (!trips.has(id) && !unknown.has(id)) {
      unknown.add(id);
      findings.problems.push({
        file: FILE,
        row,
        reason: `trip_id ${quoted(id)} is not in trips.txt`,
      });
    }
    const calls = trip && byTrip.get(trip);
    if (!calls) return;
    const call = findings.attempt({ file: FILE, row, train: trip.number }, () =>
      readRow(field, row, stops, findings),
    );
    if (call) calls.push(call);
    else byTrip.delete(trip);
  });
  for (const calls of byTrip.values()) calls.sort((a, b) => a.sequence - b.sequence);
  return byTrip;
}

export function timeIn(field: Fields, column: string): number {
  const text = field(column);
  const seconds = text === '' ? NaN : clockSeconds(text);
  if (seconds === undefined)
    throw new UnusableValue(`${column} ${quoted(text)} is not a time in the form HH:MM:SS`);
  return seconds;
}

function readRow(
  field: Fields,
  row: number,
  stops: ReadonlyMap<string, FeedStop>,
  findings: Findings,
): StopTime {
  const stop = stops.get(field('stop_id'));
  if (!stop) {
    const flexible = field('location_id') || field('location_group_id');
    throw new UnusableValue(
      flexible
        ? 'service on demand in an area is not supported'
        : `stop_id ${quoted(field('stop_id'))} is not in stops.txt`,
    );
  }
  const sequence = field('stop_sequence');
  if (!/^\d+$/.test(sequence))
    throw new UnusableValue(`stop_sequence ${quoted(sequence)} is not a whole number`);
  const allows = (column: string): boolean => {
    const type = field(column);
    if (type === '2' || type === '3') findings.note('on-request', stop.name);
    else if (type !== '' && type !== '0' && type !== '1')
      throw new UnusableValue(`${column} ${quoted(type)} is not 0, 1, 2 or 3`);
    return type !== '1';
  };
  const [arrival, departure] = [timeIn(field, 'arrival_time'), timeIn(field, 'departure_time')];
  const distance = parseFloat(field('shape_dist_traveled'));
  return {
    row,
    stop,
    sequence: Number(sequence),
    station: stationOf(stop).id,
    arrival: Number.isNaN(arrival) ? departure : arrival,
    departure: Number.isNaN(departure) ? arrival : departure,
    km: Number.isFinite(distance) ? distance : undefined,
    boarding: allows('pickup_type'),
    alighting: allows('drop_off_type'),
  };
}

export function demandOrder(calls: readonly StopTime[]): void {
  const repeat = calls.find((call, index) => call.sequence === calls[index - 1]?.sequence);
  if (repeat)
    throw new UnusableValue(
      `stop_sequence ${repeat.sequence} appears twice in its trip`,
      repeat.row,
    );
}

/** Spreads stops with blank times between their timed neighbours, by distance or else evenly. */
export function estimateBlankTimes(
  calls: readonly StopTime[],
  train: string,
  findings: Findings,
): void {
  let before: StopTime | undefined;
  let blanks: StopTime[] = [];
  for (const call of calls) {
    if (Number.isNaN(call.arrival)) {
      if (!before || call === calls.at(-1))
        throw new UnusableValue("a trip's first and last stops need a time", call.row);
      blanks.push(call);
      continue;
    }
    if (before && blanks.length > 0) {
      spread(blanks, before, call);
      findings.note('estimated-time', train, blanks.length);
      blanks = [];
    }
    before = call;
  }
}

function spread(blanks: readonly StopTime[], from: StopTime, to: StopTime): void {
  const shares = blanks.map(
    ({ km }) => ((km ?? NaN) - (from.km ?? NaN)) / ((to.km ?? NaN) - (from.km ?? NaN)),
  );
  const byDistance = shares.every((share, index) => share > (shares[index - 1] ?? 0) && share < 1);
  blanks.forEach((call, index) => {
    const share = (byDistance ? shares[index] : undefined) ?? (index + 1) / (blanks.length + 1);
    call.arrival = call.departure =
      from.departure + Math.round((to.arrival - from.departure) * share);
  });
}
