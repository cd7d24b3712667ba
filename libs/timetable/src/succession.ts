import { LRUCache } from 'lru-cache';
import type { Train } from './contents';
import { type Day, dayOf, MINUTE_MS } from './days';
import { namesOf } from './draft';
import type { PinnedRoute } from './pin';
import type { Route } from './route';
import type { Run } from './run';
import type { Timetable } from './timetable';

/** Runs this close in time can be one, even under another service date or on two trains. */
const NEAR_MINUTES = 180;

// What a difference costs when runs are paired, in minutes of difference in time.
const OTHER_DATE_COST = 1440 - 2 * NEAR_MINUTES;
const OTHER_STATIONS_COST = 60;
const OTHER_NUMBER_COST = 0.004;
const OTHER_COACHES_COST = 0.002;
const OTHER_ID_COST = 0.001;

/** Runs are asked about train by train, so little needs remembering. */
const CACHED_DAYS = 100;

export interface Successor {
  /** What the run has become, with the id that the new calendar gives it. Undefined if it is gone. */
  readonly run?: Run;
  /** A new run of another train that has taken one of this run's numbers and runs alongside it. */
  readonly double?: Run;
}

interface Pair {
  readonly old: Run;
  readonly next: Run;
  readonly gapMinutes: number;
  readonly cost: number;
}

/**
 * Tells which run of a new timetable is the same physical train as a run of the old one. Unsold
 * runs are paired too, or the tickets of a withdrawn run would pass to its sister on the same day.
 */
export class Succession {
  private readonly successors = new Map<string, Successor>();
  /** Pairings of neighbouring days overlap, and no new run may be given to two old ones. */
  private readonly given = new Set<string>();
  private readonly pairings = new LRUCache<string, ReadonlyMap<string, Run>>({ max: CACHED_DAYS });
  private readonly candidates = new LRUCache<string, readonly Run[]>({ max: CACHED_DAYS });
  private readonly pinsByTrain = new Map<string, PinnedRoute[]>();

  constructor(
    private readonly before: Timetable,
    private readonly after: Timetable,
  ) {
    for (const route of before.pins.values()) {
      const { number } = route.train;
      this.pinsByTrain.set(number, [...(this.pinsByTrain.get(number) ?? []), route]);
    }
  }

  of(run: Run): Successor {
    return remember(this.successors, run.id, () => this.find(run));
  }

  private find(run: Run): Successor {
    const pairs = pairsOf(run, this.candidatesFor(run));
    const twin = pairs.find(({ cost }) => cost === 0)?.next;
    const successor = twin ?? this.pairingAround(run).get(run.id);
    if (!successor || this.given.has(successor.id)) return {};
    this.given.add(successor.id);
    const double = pairs.find(
      ({ next, gapMinutes }) =>
        next.train !== successor.train &&
        gapMinutes < NEAR_MINUTES &&
        ![...this.pairingAround(run).values()].some(({ id }) => id === next.id),
    );
    return { run: successor, double: double?.next };
  }

  /** The new run of each old one near `run`, by its id. The closest pairs are made first. */
  private pairingAround(run: Run): ReadonlyMap<string, Run> {
    return remember(this.pairings, keyOf(run), () => {
      const pairs = this.rivalsOf(run).flatMap((old) => pairsOf(old, this.candidatesFor(old)));
      const paired = new Map<string, Run>();
      const taken = new Set<string>();
      for (const { old, next } of pairs.sort((a, b) => a.cost - b.cost)) {
        if (paired.has(old.id) || taken.has(next.id)) continue;
        paired.set(old.id, next);
        taken.add(next.id);
      }
      return paired;
    });
  }

  /** The old runs that could claim the same new runs as `run`, itself included. */
  private rivalsOf(run: Run): Run[] {
    const names = trainsKnownAs(this.after, namesOf(run.route.train)).flatMap((train) =>
      namesOf(train.definition),
    );
    const trains = trainsKnownAs(this.before, [run.train, ...names]);
    const numbers = new Set([run.train, ...trains.map((train) => train.definition.number)]);
    const pinned = [...numbers]
      .flatMap((number) => this.pinsByTrain.get(number) ?? [])
      .filter(({ pin }) => Math.abs(dayOf(pin.date) - run.day) <= 1);
    const routes = [...trains.flatMap((train) => train.routes), ...pinned];
    return around(run.day).flatMap((day) =>
      routes.flatMap((route) => (route.calendar.has(day) && this.before.runOf(route, day)) || []),
    );
  }

  private candidatesFor(old: Run): readonly Run[] {
    return remember(this.candidates, keyOf(old), () => {
      const routes = trainsKnownAs(this.after, namesOf(old.route.train)).flatMap((t) => t.routes);
      return around(old.day).flatMap((day) =>
        routes
          .filter((route) => route.calendar.has(day))
          .map((route) => this.after.calendarRunOf(route, day)),
      );
    });
  }
}

function remember<Key, Value>(
  known: { get(key: Key): Value | undefined; set(key: Key, value: NoInfer<Value>): unknown },
  key: Key,
  compute: () => Value,
): Value {
  let value = known.get(key);
  if (value === undefined) known.set(key, (value = compute()));
  return value;
}

/** Runs with one key have the same rivals and candidates. */
function keyOf(run: Run): string {
  return [run.day, ...namesOf(run.route.train)].join('\n');
}

const stationLists = new WeakMap<Route, string>();

function stationListOf({ route }: Run): string {
  return remember(stationLists, route, () =>
    route.variant.stops.map((stop) => stop.station).join('\n'),
  );
}

function pairsOf(old: Run, candidates: readonly Run[]): Pair[] {
  return candidates.map((next) => pairOf(old, next)).filter((pair) => pair !== undefined);
}

/** How far apart two runs leave the first station that they share. */
function gapMinutesOf(old: Run, next: Run): number | undefined {
  for (const [stop, { station, boarding }] of old.stops.entries()) {
    const shared = boarding ? next.stops.findIndex((s) => s.station.code === station.code) : -1;
    if (shared >= 0) return Math.abs(next.departureMs(shared) - old.departureMs(stop)) / MINUTE_MS;
  }
  return undefined;
}

function around(day: Day): Day[] {
  return [day, day - 1, day + 1];
}

function trainsKnownAs(timetable: Timetable, names: readonly string[]): Train[] {
  return [...new Set(names.flatMap((name) => timetable.train(name) ?? []))];
}

function pairOf(old: Run, next: Run): Pair | undefined {
  const gapMinutes = gapMinutesOf(old, next);
  if (gapMinutes === undefined) return undefined;
  if (next.day !== old.day && gapMinutes >= NEAR_MINUTES) return undefined;
  const cost =
    gapMinutes +
    (next.day === old.day ? 0 : OTHER_DATE_COST) +
    (stationListOf(next) === stationListOf(old) ? 0 : OTHER_STATIONS_COST) +
    (next.train === old.train ? 0 : OTHER_NUMBER_COST) +
    (next.layout.coaches === old.layout.coaches ? 0 : OTHER_COACHES_COST) +
    (next.id === old.id ? 0 : OTHER_ID_COST);
  return { old, next, gapMinutes, cost };
}
