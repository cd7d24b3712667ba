import { at } from './at';
import { BUILT_IN_CONSISTS } from './consists';
import type { RunControls } from './controls';
import type { ConsistDefinition, StationDefinition, TrainDefinition } from './definition';
import { type PinDefinition, PinnedRoute } from './pin';
import { type Catalogue, type Route, stationCodesOf, VariantRoute } from './route';
import { Stations } from './stations';

/** New definitions by name. Null removes one. */
export interface Changes {
  readonly stations: Map<string, StationDefinition | null>;
  readonly consists: Map<string, ConsistDefinition | null>;
  readonly trains: Map<string, TrainDefinition | null>;
  readonly pins: Map<string, PinDefinition | null>;
  /** By run id. */
  readonly controls: Map<string, RunControls | null>;
}

export function noChanges(): Changes {
  return {
    stations: new Map(),
    consists: new Map(),
    trains: new Map(),
    pins: new Map(),
    controls: new Map(),
  };
}

/** Notes that `name` is to become `wanted`, unless that is what it already is. */
export function record<T>(
  changes: Map<string, T | null>,
  name: string,
  stored: T | undefined,
  wanted: T | undefined,
): void {
  // Checked definitions have their fields in a fixed order.
  const same =
    stored && wanted ? JSON.stringify(stored) === JSON.stringify(wanted) : stored === wanted;
  if (same) changes.delete(name);
  else changes.set(name, wanted ?? null);
}

/** Called often during long work, so that the caller can let other work run. */
export type Pause = () => Promise<void> | undefined;

export interface Train {
  readonly definition: TrainDefinition;
  readonly routes: readonly VariantRoute[];
}

/** A timetable's indexes. A copy shares with its original whatever `apply` leaves alone. */
export class Contents {
  stations: Stations;
  readonly consists: Map<string, ConsistDefinition>;
  readonly trains: Map<string, Train>;
  /** The number of the train that has an alias. */
  readonly aliases: Map<string, string>;
  /** By digest, the variants of one train that call at the same stations, in order of departure. */
  readonly lines: Map<string, readonly VariantRoute[]>;
  readonly pins: Map<string, PinnedRoute>;
  /** The ids of the calendar's runs that pins stand for. */
  readonly replaced: Set<string>;
  readonly routesByStation: Map<string, Set<Route>>;
  /** The stations whose sets of routes are not shared with the original. */
  private readonly copied = new Set<string>();

  private readonly catalogue: Catalogue = {
    station: (code) => this.stations.all.get(code) ?? missing('station', code),
    consist: (name) => this.consist(name) ?? missing('consist', name),
  };

  constructor(original?: Contents) {
    this.stations = original?.stations ?? new Stations();
    this.consists = new Map(original?.consists);
    this.trains = new Map(original?.trains);
    this.aliases = new Map(original?.aliases);
    this.lines = new Map(original?.lines);
    this.pins = new Map(original?.pins);
    this.replaced = new Set(original?.replaced);
    this.routesByStation = new Map(original?.routesByStation);
  }

  consist(name: string): ConsistDefinition | undefined {
    return BUILT_IN_CONSISTS.get(name) ?? this.consists.get(name);
  }

  async apply(changes: Changes, pause: Pause): Promise<void> {
    const { trains, pins } = await this.withDependants(changes, pause);
    if (changes.stations.size > 0) await this.applyStations(changes.stations, pause);
    for (const [name, consist] of changes.consists) {
      if (consist) this.consists.set(name, consist);
      else this.consists.delete(name);
    }
    // Everything leaves before anything arrives, because a name can pass from one to another.
    for (const number of trains.keys()) {
      this.removeTrain(number);
      await pause();
    }
    for (const runId of pins.keys()) {
      this.removePin(runId);
      await pause();
    }
    for (const train of trains.values()) {
      if (train) this.addTrain(train);
      await pause();
    }
    for (const pin of pins.values()) {
      if (pin) this.addPin(pin);
      await pause();
    }
  }

  /** A route holds its stations and its consist, so it is built again when one of them changes. */
  private async withDependants(
    changes: Changes,
    pause: Pause,
  ): Promise<Pick<Changes, 'trains' | 'pins'>> {
    const trains: Changes['trains'] = new Map();
    const pins: Changes['pins'] = new Map();
    for (const code of changes.stations.keys()) {
      for (const route of this.routesByStation.get(code) ?? []) {
        if (route instanceof PinnedRoute) pins.set(route.pin.runId, route.pin);
        else trains.set(route.train.number, route.train);
      }
      await pause();
    }
    for (const { definition } of changes.consists.size > 0 ? this.trains.values() : []) {
      if (definition.variants.some(({ consist }) => consist && changes.consists.has(consist))) {
        trains.set(definition.number, definition);
      }
    }
    changes.trains.forEach((train, number) => trains.set(number, train));
    changes.pins.forEach((pin, runId) => pins.set(runId, pin));
    return { trains, pins };
  }

  private async applyStations(changes: Changes['stations'], pause: Pause): Promise<void> {
    const stations = new Stations();
    for (const station of new Map([...this.stations.all, ...changes]).values()) {
      if (station) stations.add(station);
      await pause();
    }
    this.stations = stations;
  }

  private addTrain(definition: TrainDefinition): void {
    const routes = definition.variants.map((v) => new VariantRoute(definition, v, this.catalogue));
    this.trains.set(definition.number, { definition, routes });
    for (const alias of definition.aliases ?? []) this.aliases.set(alias, definition.number);
    for (const route of routes.toSorted((a, b) => at(a.departures, 0) - at(b.departures, 0))) {
      const line = this.lines.get(route.line.digest) ?? [];
      if (line[0] && !sameLine(line[0], route)) {
        throw new Error(`Trains ${line[0].train.number} and ${definition.number} share a run id`);
      }
      this.lines.set(route.line.digest, [...line, route]);
      for (const routesThere of this.stationSetsOf(route)) routesThere.add(route);
    }
  }

  private removeTrain(number: string): void {
    const train = this.trains.get(number);
    this.trains.delete(number);
    for (const alias of train?.definition.aliases ?? []) this.aliases.delete(alias);
    for (const route of train?.routes ?? []) {
      this.lines.delete(route.line.digest);
      for (const routesThere of this.stationSetsOf(route)) routesThere.delete(route);
    }
  }

  private addPin(pin: PinDefinition): void {
    const route = new PinnedRoute(pin, this.catalogue);
    this.pins.set(pin.runId, route);
    if (pin.replaces) this.replaced.add(pin.replaces);
    for (const routesThere of this.stationSetsOf(route)) routesThere.add(route);
  }

  private removePin(runId: string): void {
    const route = this.pins.get(runId);
    if (!route) return;
    this.pins.delete(runId);
    if (route.pin.replaces) this.replaced.delete(route.pin.replaces);
    for (const routesThere of this.stationSetsOf(route)) routesThere.delete(route);
  }

  private stationSetsOf(route: Route): Set<Route>[] {
    const pinned = route instanceof PinnedRoute ? stationCodesOf(route) : [];
    return [...route.variant.stops.map((stop) => stop.station), ...pinned].map((code) => {
      let routes = this.routesByStation.get(code);
      if (!routes || !this.copied.has(code)) {
        this.routesByStation.set(code, (routes = new Set(routes)));
        this.copied.add(code);
      }
      return routes;
    });
  }
}

function sameLine(a: Route, b: Route): boolean {
  return a.train === b.train && stationCodesOf(a).join('\n') === stationCodesOf(b).join('\n');
}

function missing(what: string, name: string): never {
  throw new Error(`The timetable has no ${what} ${name}`);
}
