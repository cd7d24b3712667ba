import type { Train } from './contents';
import { type Day, dayOf, MINUTE_MS } from './days';
import { namesOf } from './draft';
import type { PinnedRoute } from './pin';
import { stationCodesOf } from './route';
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
  /** The id of the old run that each new one was given to, so that none is given twice. */
  private readonly predecessors = new Map<string, string>();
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
    let successor = this.successors.get(run.id);
    if (!successor) this.successors.set(run.id, (successor = this.find(run)));
    return successor;
  }

  private find(run: Run): Successor {
    const pairs = this.rivalsOf(run).flatMap((old) => this.pairsFor(old));
    const paired = new Map<string, Run>();
    const taken = new Set<string>();
    for (const { old, next } of pairs.sort((a, b) => a.cost - b.cost)) {
      const owner = this.predecessors.get(next.id) ?? old.id;
      if (paired.has(old.id) || taken.has(next.id) || owner !== old.id) continue;
      paired.set(old.id, next);
      taken.add(next.id);
    }
    const successor = paired.get(run.id);
    if (!successor) return {};
    this.predecessors.set(successor.id, run.id);
    const double = pairs.find(
      ({ old, next, gapMinutes }) =>
        old.id === run.id &&
        next.train !== successor.train &&
        gapMinutes < NEAR_MINUTES &&
        !taken.has(next.id),
    );
    return { run: successor, double: double?.next };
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

  private pairsFor(old: Run): Pair[] {
    const routes = trainsKnownAs(this.after, namesOf(old.route.train)).flatMap((t) => t.routes);
    return around(old.day).flatMap((day) =>
      routes.flatMap((route) =>
        route.calendar.has(day) ? (pairOf(old, this.after.calendarRunOf(route, day)) ?? []) : [],
      ),
    );
  }
}

function around(day: Day): Day[] {
  return [day, day - 1, day + 1];
}

function trainsKnownAs(timetable: Timetable, names: readonly string[]): Train[] {
  return [...new Set(names.flatMap((name) => timetable.train(name) ?? []))];
}

function pairOf(old: Run, next: Run): Pair | undefined {
  const oldCodes = old.route.variant.stops.map((stop) => stop.station);
  const codes = stationCodesOf(next);
  const sharedStop = old.stops.findIndex((s) => s.boarding && codes.includes(s.station.code));
  const shared = old.stops[sharedStop];
  if (!shared) return undefined;
  const gapMs = next.departureMs(codes.indexOf(shared.station.code)) - old.departureMs(sharedStop);
  const gapMinutes = Math.abs(gapMs) / MINUTE_MS;
  if (next.day !== old.day && gapMinutes >= NEAR_MINUTES) return undefined;
  const cost =
    gapMinutes +
    (next.day === old.day ? 0 : OTHER_DATE_COST) +
    (codes.join('\n') === oldCodes.join('\n') ? 0 : OTHER_STATIONS_COST) +
    (next.train === old.train ? 0 : OTHER_NUMBER_COST) +
    (next.layout.coaches === old.layout.coaches ? 0 : OTHER_COACHES_COST) +
    (next.id === old.id ? 0 : OTHER_ID_COST);
  return { old, next, gapMinutes, cost };
}
