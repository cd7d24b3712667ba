import { factorIn, type FareDefinition, levelsByClass } from '@railseat/timetable';
import { quoted, UnusableFile, UnusableValue } from '../findings';
import { MAX_LISTED_FARES } from '../limits';
import { minorUnitsPerMajor } from '../supplied';
import type { FeedFiles } from './feed-files';
import type { StopTime } from './stop-times';
import type { Trip } from './trips';

interface Fare {
  readonly amount: number;
  readonly agencyId: string;
  /** The zones that a journey must pass through, no more and no fewer. Empty for any. */
  readonly through: Set<string>;
}

const ruleKey = (route: string, origin: string, destination: string): string =>
  `${route}\n${origin}\n${destination}`;

/** The fares of fare_attributes.txt and fare_rules.txt. Where several fit a journey, the cheapest applies. */
export class ZoneFares {
  /** The currency of the feed's fares, if it has any. */
  currency: string | undefined;
  private readonly rules = new Map<string, Map<string, Fare>>();
  /** Trips that call at the same zones share a list. */
  private readonly lists = new Map<string, FareDefinition[]>();
  private listedCount = 0;

  constructor(private readonly feed: FeedFiles) {
    if (feed.context.options.ignoreFares) return;
    const fares = this.readAttributes();
    const unruled = new Set(fares.keys());
    const add = (key: string, id: string, through: string): void => {
      const attributes = fares.get(id);
      if (!attributes) return;
      const rules = this.rules.get(key) ?? new Map<string, Fare>();
      const fare = rules.get(id) ?? { ...attributes, through: new Set() };
      this.rules.set(key, rules.set(id, fare));
      if (through) fare.through.add(through);
    };
    feed.each('fare_rules.txt', ['fare_id'], (field, row) => {
      if (!fares.has(field('fare_id'))) {
        const reason = `fare_id ${quoted(field('fare_id'))} is not in fare_attributes.txt`;
        feed.context.findings.problems.push({ file: 'fare_rules.txt', row, reason });
      }
      unruled.delete(field('fare_id'));
      add(
        ruleKey(field('route_id'), field('origin_id'), field('destination_id')),
        field('fare_id'),
        field('contains_id'),
      );
    });
    for (const id of unruled) add(ruleKey('', '', ''), id, '');
  }

  /** GTFS has no classes, so its fare is the cheapest class's, and the others follow by their factors. */
  listFor(trip: Trip, calls: readonly StopTime[], consist: string): FareDefinition[] {
    if (this.rules.size === 0) return [];
    const zones = calls.map((call) => call.stop.fareZone);
    const key = [trip.routeId, consist, ...zones].join('\n');
    const list = this.lists.get(key) ?? this.list(trip, zones, consist);
    this.lists.set(key, list);
    this.demandRoom(list.length);
    this.listedCount += list.length;
    return list;
  }

  private demandRoom(count: number): void {
    if (this.listedCount + count <= MAX_LISTED_FARES) return;
    throw new UnusableFile(
      `The feed's fares come to more than ${MAX_LISTED_FARES} by trip, pair of stops and class. Pass --ignore-fares and --rate.`,
    );
  }

  private list(trip: Trip, zones: readonly string[], consist: string): FareDefinition[] {
    const places = this.placesOf(consist);
    this.demandRoom(((zones.length * (zones.length - 1)) / 2) * places.length);
    return zones.flatMap((origin, fromStop) => {
      const passed = new Set([origin]);
      return zones.slice(fromStop + 1).flatMap((destination, offset) => {
        passed.add(destination).delete('');
        const amount = this.cheapest(trip, origin, destination, passed);
        if (amount === Infinity) return [];
        const toStop = fromStop + 1 + offset;
        return places.map(({ factor, ...place }) => ({
          fromStop,
          toStop,
          ...place,
          amount: Math.round(amount * factor),
        }));
      });
    });
  }

  private placesOf(name: string): (Pick<FareDefinition, 'class' | 'berth'> & { factor: number })[] {
    const { coaches = [], factors = {} } = this.feed.context.consists.get(name) ?? {};
    const places = [...levelsByClass(coaches)].flatMap(([seatClass, levels]) =>
      levels.map((berth) => ({
        class: seatClass,
        ...(berth && { berth }),
        factor: factorIn(factors, seatClass, berth) ?? 1,
      })),
    );
    const least = Math.min(...places.map(({ factor }) => factor));
    return places.map((place) => ({ ...place, factor: place.factor / least }));
  }

  private cheapest(
    trip: Trip,
    origin: string,
    destination: string,
    passed: ReadonlySet<string>,
  ): number {
    const keys = [trip.routeId, ''].flatMap((route) =>
      [origin, ''].flatMap((from) => [destination, ''].map((to) => ruleKey(route, from, to))),
    );
    let least = Infinity;
    for (const { amount, agencyId, through } of keys.flatMap((key) => [
      ...(this.rules.get(key)?.values() ?? []),
    ])) {
      if (agencyId && trip.agencyId && agencyId !== trip.agencyId) continue;
      if (
        through.size === 0 ||
        (through.size === passed.size && [...through].every((zone) => passed.has(zone)))
      ) {
        least = Math.min(least, amount);
      }
    }
    return least;
  }

  /** A fare that cannot be used is there as `undefined`. */
  private readAttributes(): Map<string, Omit<Fare, 'through'> | undefined> {
    const { findings } = this.feed.context;
    const fares = new Map<string, Omit<Fare, 'through'> | undefined>();
    this.feed.each('fare_attributes.txt', ['fare_id', 'price', 'currency_type'], (field, row) =>
      findings.attempt({ file: 'fare_attributes.txt', row }, () => {
        const [id, price, currency] = [
          field('fare_id'),
          field('price'),
          field('currency_type').toUpperCase(),
        ];
        fares.set(id, undefined);
        if (!/^\d*\.?\d+$/.test(price))
          throw new UnusableValue(`price ${quoted(price)} is not a number`);
        if (!/^[A-Z]{3}$/.test(currency))
          throw new UnusableValue(`currency_type ${quoted(currency)} is not an ISO 4217 code`);
        const amount = Math.round(Number(price) * minorUnitsPerMajor(currency));
        if (amount === 0) findings.note('unsupported', `free fare ${id}`);
        else if ((this.currency ??= currency) !== currency)
          findings.note('unsupported', `fare ${id} in a second currency`);
        else fares.set(id, { amount, agencyId: field('agency_id') });
      }),
    );
    return fares;
  }
}
