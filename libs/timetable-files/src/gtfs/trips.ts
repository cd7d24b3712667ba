import { quoted, UnusableFile } from '../findings';
import type { FeedFiles, Fields } from './feed-files';

/** Where feeds without a trip_short_name put the train's number, the likeliest first. */
const NUMBER_COLUMNS = ['trip_headsign', 'route_short_name', 'route_long_name'];
const LOOKS_LIKE_NUMBER = /^\p{L}{0,6}[ -]?\d{1,6}\p{L}?$/u;
/** A column holds the numbers when it gives this share of trips one that their service has once. */
const MIN_NUMBERED_SHARE = 0.6;

/** Basic types by value, and extended types by their hundreds. */
const OTHER_MODES: Readonly<Record<string, string>> = {
  ...{ 0: 'tram', 1: 'metro', 3: 'bus', 4: 'ferry', 11: 'bus', 12: 'monorail' },
  ...{
    200: 'coach',
    400: 'metro',
    700: 'bus',
    800: 'bus',
    900: 'tram',
    1000: 'ferry',
    1200: 'ferry',
  },
};

export interface Trip {
  readonly id: string;
  readonly row: number;
  readonly number: string;
  readonly serviceId: string;
  readonly routeId: string;
  readonly agencyId: string;
}

interface TripRow {
  readonly row: number;
  readonly field: Fields;
}

/** 2 is rail; of the extended types, 100-199 are railways and 300-399 suburban ones. */
const isRail = (type: string): boolean => /^(2|[13]\d\d)$/.test(type);

/** Every trip by its id. Those that are not to be read, such as buses, are there as `undefined`. */
export function readTrips(feed: FeedFiles): Map<string, Trip | undefined> {
  const { findings, options } = feed.context;
  const routes = new Map<string, Fields>();
  feed.each('routes.txt', ['route_id', 'route_type'], (field) =>
    routes.set(field('route_id'), field),
  );

  const trips = new Map<string, Trip | undefined>();
  const rail: TripRow[] = [];
  const skipped = new Map<string, number>();
  feed.each('trips.txt', ['route_id', 'service_id', 'trip_id'], (field, row) => {
    const id = field('trip_id');
    const route = routes.get(field('route_id'));
    const type = route?.('route_type') ?? '';
    const fault = (reason: string): unknown =>
      findings.problems.push({ file: 'trips.txt', row, reason });
    if (trips.has(id)) fault(`trip_id ${quoted(id)} is on an earlier row too`);
    else if (!route) fault(`route_id ${quoted(field('route_id'))} is not in routes.txt`);
    else if (!/^\d+$/.test(type)) fault(`its route's route_type, ${quoted(type)}, is not a number`);
    else if (isRail(type)) rail.push({ row, field: (column) => field(column) || route(column) });
    else {
      const mode = `${OTHER_MODES[type] ?? OTHER_MODES[type.replace(/\d\d$/, '00')] ?? 'other'}, route_type ${type}`;
      skipped.set(mode, (skipped.get(mode) ?? 0) + 1);
    }
    trips.set(id, undefined);
  });
  if (rail.length === 0 && skipped.size > 0) {
    const modes = [...skipped].map(([mode, count]) => `${count} by ${mode}`).join('; ');
    throw new UnusableFile(
      `${options.filename} has no rail trips, only others: ${modes}. Trains have route_type 2 or 100 to 199.`,
    );
  }
  for (const [mode, count] of skipped) findings.note('not-rail', `${count} by ${mode}`, count);

  const column = options.trainColumn ?? numberColumn(rail);
  if (rail.length > 0 && !rail.some(({ field }) => field(column))) {
    throw new UnusableFile(
      `--train-column ${column} is empty or missing in trips.txt and routes.txt.`,
    );
  }
  if (options.trainColumn === undefined && rail.length > 0)
    findings.note('train-column', column, rail.length);
  for (const { row, field } of rail) {
    const id = field('trip_id');
    if (!field(column)) findings.note('no-number', id);
    const number = field(column) || id;
    trips.set(id, {
      id,
      row,
      number,
      serviceId: field('service_id'),
      routeId: field('route_id'),
      agencyId: field('agency_id'),
    });
  }
  return trips;
}

/** A line's name, such as S1, looks like a number too, but many trips of one day share it. */
function numberColumn(trips: readonly TripRow[]): string {
  const isCommon = (count: number): boolean => count >= trips.length * MIN_NUMBERED_SHARE;
  const holdsNumbers = (column: string): boolean => {
    const numbered = trips.filter(({ field }) => LOOKS_LIKE_NUMBER.test(field(column)));
    return isCommon(
      new Set(numbered.map(({ field }) => `${field(column)}\n${field('service_id')}`)).size,
    );
  };
  const named = trips.filter(({ field }) => field('trip_short_name')).length;
  if (isCommon(named)) return 'trip_short_name';
  return NUMBER_COLUMNS.find(holdsNumbers) ?? (named > 0 ? 'trip_short_name' : 'trip_id');
}
