import type { StationDefinition } from '@railseat/timetable';
import type { Sourced } from '../reading';
import type { FeedFiles } from './feed-files';

/** A boarding area is in a platform, which is in a station. */
const MAX_NESTING = 2;

/** A row of stops.txt. */
export interface FeedStop {
  readonly id: string;
  readonly row: number;
  readonly name: string;
  readonly parentId: string;
  readonly isPlatform: boolean;
  readonly timeZone: string;
  readonly latitude: number;
  readonly longitude: number;
  fareZone: string;
  /** The outermost place that holds it, when there is one. */
  parent?: FeedStop;
}

export const stationOf = (stop: FeedStop): FeedStop => stop.parent ?? stop;

export function readStops(feed: FeedFiles): Map<string, FeedStop> {
  const stops = new Map<string, FeedStop>();
  feed.each('stops.txt', ['stop_id', 'stop_name'], (field, row) => {
    const id = field('stop_id');
    const name = field('stop_name') || id;
    const earlier = stops.get(id);
    if (earlier) {
      const reason = `stop_id ${id} is also on row ${earlier.row}, under another name`;
      if (earlier.name !== name)
        feed.context.findings.problems.push({ file: 'stops.txt', row, reason });
      return;
    }
    stops.set(id, {
      id,
      row,
      name,
      parentId: field('parent_station'),
      isPlatform: Number(field('location_type')) === 0,
      timeZone: field('stop_timezone'),
      latitude: parseFloat(field('stop_lat')),
      longitude: parseFloat(field('stop_lon')),
      fareZone: field('zone_id'),
    });
  });
  stops.delete('');
  for (const stop of stops.values()) {
    for (let depth = 0; depth < MAX_NESTING; depth++)
      stop.parent = stops.get(stationOf(stop).parentId) ?? stop.parent;
    stop.fareZone ||= stationOf(stop).fareZone;
  }
  return stops;
}

/** The stations that trains call at, each with its platforms' ids as aliases. */
export function stationsCalledAt(
  stops: ReadonlyMap<string, FeedStop>,
  codes: ReadonlySet<string>,
  agencyZone: string,
): Sourced<StationDefinition>[] {
  const platforms = new Map<FeedStop, string[]>();
  for (const stop of stops.values()) {
    const station = stationOf(stop);
    if (!codes.has(station.id)) continue;
    const aliases = platforms.get(station) ?? [];
    platforms.set(station, aliases);
    if (stop !== station && stop.isPlatform) aliases.push(stop.id);
  }
  return [...platforms].map(([{ id, name, row, timeZone }, aliases]) => ({
    file: 'stops.txt',
    row,
    definition: {
      code: id,
      name,
      timeZone: timeZone || agencyZone,
      ...(aliases.length > 0 && { aliases }),
    },
  }));
}
