import type { CalendarDefinition, TariffDefinition, VariantDefinition } from '@railseat/timetable';
import { IANAZone } from 'luxon';
import { noteDistances, stopsOf } from '../calls';
import type { Archive } from '../containers/archive';
import type { Contents, ReadContext } from '../context';
import { quoted, UnusableFile, UnusableValue } from '../findings';
import type { ReadTrain, VariantSource } from '../reading';
import { consistFor, demand, tariffOf } from '../supplied';
import { kmPerDistanceUnit } from './distances';
import { FeedFiles } from './feed-files';
import { readFrequencies } from './frequencies';
import { readStops, stationsCalledAt } from './places';
import { Repeats } from './repeats';
import { readServices, type ServiceDays } from './services';
import { demandOrder, estimateBlankTimes, readStopTimes } from './stop-times';
import { readTrips, type Trip } from './trips';
import { ZoneFares } from './zone-fares';

/** Reads a GTFS feed's rail trips. The trips that share a number are the variants of one train. */
export async function readFeed(archive: Archive, context: ReadContext): Promise<Contents> {
  const { options, findings } = context;
  const feed = await FeedFiles.open(archive, context);
  for (const file of ['stops.txt', 'routes.txt', 'trips.txt', 'stop_times.txt'] as const)
    feed.demand(file);
  feed.demand('calendar.txt', 'calendar_dates.txt');

  const trips = readTrips(feed);
  const zoneFares = new ZoneFares(feed);
  const { timeZone, currency } = demand(options.filename, {
    timeZone: agencyZone(feed) ?? options.timeZone,
    consist: options.consist,
    currency: zoneFares.currency ?? options.currency,
  });
  const tariff = tariffFor(currency, context);
  if ((options.timeZone ?? timeZone) !== timeZone) findings.note('unused-option', '--time-zone');
  for (const bound of ['from', 'to'] as const)
    if (options[bound]) findings.note('unused-option', `--${bound}`);

  const services = readServices(feed);
  const stops = readStops(feed);
  const stopTimes = readStopTimes(feed, trips, stops);
  const frequencies = readFrequencies(feed, trips, stopTimes);
  const kmPerUnit = kmPerDistanceUnit([...stopTimes.values()], context);

  const byNumber = new Map<string, { variants: VariantDefinition[]; sources: VariantSource[] }>();
  const calledAt = new Set<string>();
  const repeats = options.keepIdentical ? undefined : new Repeats(findings);
  for (const [trip, calls] of stopTimes) {
    const { id, number } = trip;
    const calendar = findings.attempt({ file: 'trips.txt', row: trip.row, train: number }, () => {
      if (calls.length === 0) throw new UnusableValue(`trip ${id} has no rows in stop_times.txt`);
      return calendarOf(trip, services, context);
    });
    if (!calendar) continue;
    findings.attempt({ file: 'stop_times.txt', row: calls[0]?.row, train: number }, () => {
      const consist = consistFor(number, context);
      demandOrder(calls);
      estimateBlankTimes(calls, number, findings);
      for (const call of calls) call.km = kmPerUnit && call.km && call.km * kmPerUnit;
      if (tariff) noteDistances(calls, number, findings);
      if (frequencies.has(trip)) findings.note('frequencies', id);

      const start = calls[0]?.departure ?? 0;
      for (const departure of frequencies.get(trip) ?? [start]) {
        const tripStops = stopsOf(calls, departure - start);
        const days = repeats ? repeats.ownDays(number, tripStops, calendar) : calendar;
        if (!days) continue;
        const fares = zoneFares.listFor(trip, calls, consist);
        const train = byNumber.get(number) ?? { variants: [], sources: [] };
        byNumber.set(number, train);
        train.variants.push({
          calendar: days,
          stops: tripStops,
          consist,
          ...(fares.length > 0 && { fares }),
          ...(tariff && { tariff }),
        });
        train.sources.push({ trip: id, rows: calls.map((call) => call.row) });
      }
      for (const call of calls) calledAt.add(call.station);
    });
  }

  feed.noteUnreadColumns();
  const trains = [...byNumber].map(([number, { variants, sources }]): ReadTrain => {
    const definition = { number, timeZone, currency, variants };
    return { file: 'stop_times.txt', row: sources[0]?.rows[0], definition, variants: sources };
  });
  return { trains, stations: stationsCalledAt(stops, calledAt, timeZone) };
}

function agencyZone(feed: FeedFiles): string | undefined {
  const zones = new Set<string>();
  feed.each('agency.txt', [], (field) => zones.add(field('agency_timezone')));
  zones.delete('');
  const [zone] = zones;
  if (zone === undefined || (zones.size === 1 && IANAZone.isValidZone(zone))) return zone;
  if (feed.context.options.timeZone) return undefined;
  throw new UnusableFile(
    `agency.txt must give one IANA time zone, not ${[...zones].map(quoted).join(' and ')}. Pass --time-zone to say which the times are in.`,
  );
}

/** The rate prices what the feed's own fares do not, so it must be in their currency. */
function tariffFor(
  currency: string,
  { options, findings }: ReadContext,
): TariffDefinition | undefined {
  if ((options.currency ?? currency) === currency) {
    return options.rate === undefined ? undefined : tariffOf(options.rate, currency);
  }
  findings.note('unused-option', `--currency and its --rate: the feed's fares are in ${currency}`);
  return undefined;
}

function calendarOf(
  trip: Trip,
  services: ReadonlyMap<string, ServiceDays>,
  { findings }: ReadContext,
): CalendarDefinition | undefined {
  const days = services.get(trip.serviceId);
  if (!days)
    throw new UnusableValue(
      `service_id ${quoted(trip.serviceId)} is in neither calendar.txt nor calendar_dates.txt`,
    );
  if (days === 'never') {
    findings.note('never-runs', trip.id);
    return undefined;
  }
  if ('fault' in days) throw new UnusableValue(`its service cannot be read (${days.fault})`);
  return days;
}
