import { type Changes, Contents, type Pause, type Train } from './contents';
import type { RunControls } from './controls';
import { type Day, dayOf, parseDay } from './days';
import type { ConsistDefinition } from './definition';
import { byDeparture, type Journey, ridesOn } from './journeys';
import { MAX_VARIANTS } from './limits';
import { PinnedRoute } from './pin';
import { type Route, VariantRoute } from './route';
import { Run } from './run';
import { parseRunId, runIdOf } from './run-id';
import { StationCalls } from './station-calls';
import type { Station, Stations } from './stations';

/** A sale asks for its run at each of its steps. */
const MAX_RECENT_RUNS = 256;

/** One revision of the timetable. It never changes; `with` makes the next. */
export class Timetable {
  static readonly EMPTY = new Timetable(0, new Contents(), new Map());
  private readonly recentRuns = new Map<string, Run>();

  private constructor(
    readonly revision: number,
    private readonly contents: Contents,
    /** By run id. */
    readonly controls: ReadonlyMap<string, RunControls>,
  ) {}

  /** The changes must be sound, as a `Draft` makes them. */
  async with(
    changes: Changes,
    revision: number,
    pause: Pause = () => undefined,
  ): Promise<Timetable> {
    const { controls: changedControls, ...lists } = changes;
    let { contents } = this;
    // Controls change all day long, and must not cost a copy of the network's indexes each time.
    if (Object.values(lists).some((list) => list.size > 0)) {
      contents = new Contents(contents);
      await contents.apply(changes, pause);
    }
    const controls = new Map(this.controls);
    for (const [runId, ofRun] of changedControls) {
      if (ofRun) controls.set(runId, ofRun);
      else controls.delete(runId);
    }
    return new Timetable(revision, contents, controls);
  }

  get stations(): Stations {
    return this.contents.stations;
  }

  get trains(): ReadonlyMap<string, Train> {
    return this.contents.trains;
  }

  /** Those that admins defined. `consist` also finds the built-in ones. */
  get consists(): ReadonlyMap<string, ConsistDefinition> {
    return this.contents.consists;
  }

  get pins(): ReadonlyMap<string, PinnedRoute> {
    return this.contents.pins;
  }

  consist(name: string): ConsistDefinition | undefined {
    return this.contents.consist(name);
  }

  /** By its number or an alias. */
  train(name: string): Train | undefined {
    return this.contents.trains.get(this.contents.aliases.get(name) ?? name);
  }

  routesAt(stationCode: string): ReadonlySet<Route> {
    return this.contents.routesByStation.get(stationCode) ?? NO_ROUTES;
  }

  run(id: string): Run | undefined {
    const recent = this.recentRuns.get(id);
    if (recent) return recent;
    const run = this.findRun(id);
    if (this.recentRuns.size >= MAX_RECENT_RUNS) this.recentRuns.clear();
    if (run) this.recentRuns.set(id, run);
    return run;
  }

  /** A train's runs from one service day to another, by departure. */
  runsOf({ definition, routes }: Train, fromDay: Day, toDay: Day): Run[] {
    const pinned = [...this.pins.values()].filter(
      ({ train }) => train.number === definition.number,
    );
    const runs: Run[] = [];
    for (const route of [...routes, ...pinned]) {
      for (let day = fromDay; day <= toDay; day++) {
        const run = route.calendar.has(day) && this.runOf(route, day);
        if (run) runs.push(run);
      }
    }
    return runs.sort((a, b) => a.departureMs(0) - b.departureMs(0));
  }

  /** By departure. `date` is the local date of boarding. */
  journeys(from: readonly Station[], to: readonly Station[], date: string): Journey[] {
    const boardingDay = parseDay(date);
    if (boardingDay === undefined) return [];
    const journeys: Journey[] = [];
    for (const origin of from) {
      const leaving = StationCalls.at(origin, this.routesAt(origin.code));
      for (const destination of to) {
        const arriving = StationCalls.at(destination, this.routesAt(destination.code));
        for (const { route, fromStops, toStops } of leaving.linksTo(arriving)) {
          for (const ride of ridesOn(route, fromStops, toStops, boardingDay)) {
            const run = this.runOf(route, ride.serviceDay);
            if (run) journeys.push({ run, fromStop: ride.fromStop, toStop: ride.toStop });
          }
        }
      }
    }
    return journeys.sort(byDeparture);
  }

  /** The run of a route on one of its days, unless a pin stands for it. */
  runOf(route: Route, day: Day): Run | undefined {
    if (route instanceof PinnedRoute) {
      const { runId } = route.pin;
      return new Run(runId, route, day, this.controls.get(runId));
    }
    if (!(route instanceof VariantRoute)) throw new TypeError('The route is of no known kind');
    let ordinal = this.ordinalOf(route, day);
    let id = runIdOf(route.line, day, ordinal);
    if (this.contents.pins.size > 0) {
      if (this.contents.replaced.has(id)) return undefined;
      // A pin of another run can hold the id. No variant has an ordinal as high as these.
      while (this.contents.pins.has(id)) id = runIdOf(route.line, day, (ordinal += MAX_VARIANTS));
    }
    return new Run(id, route, day, this.controls.get(id));
  }

  /** The run of a route as the calendar alone has it, whatever is pinned. */
  calendarRunOf(route: VariantRoute, day: Day): Run {
    return new Run(runIdOf(route.line, day, this.ordinalOf(route, day)), route, day);
  }

  private findRun(id: string): Run | undefined {
    const pinned = this.contents.pins.get(id);
    if (pinned) return this.runOf(pinned, dayOf(pinned.pin.date));
    const parts = parseRunId(id);
    if (!parts) return undefined;
    const { digest, day, ordinal } = parts;
    const running = this.contents.lines.get(digest)?.filter((route) => route.calendar.has(day));
    const route = running?.[ordinal % MAX_VARIANTS];
    const run = route && this.runOf(route, day);
    return run?.id === id ? run : undefined;
  }

  private ordinalOf(route: VariantRoute, day: Day): number {
    if (route.isOnlyVariant) return 0;
    let ordinal = 0;
    for (const other of this.contents.lines.get(route.line.digest) ?? []) {
      if (other === route) break;
      if (other.calendar.has(day)) ordinal++;
    }
    return ordinal;
  }
}

const NO_ROUTES: ReadonlySet<Route> = new Set();
