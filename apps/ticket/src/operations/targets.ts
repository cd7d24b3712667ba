import { invalid, isRefusal, type Refusal, refuse } from '@railseat/contracts';
import type { Stretch } from '@railseat/seating';
import { dayOf, type Run, type Timetable } from '@railseat/timetable';
import { noSuchRun, stretchErrors } from '../booking/sale-rules';
import type { RunsRequest, StretchRequest } from './operations.requests';

const MAX_DAYS = 366;
const MAX_RUNS = 1000;

export function invalidField(field: string, detail: string): Refusal {
  return invalid([{ pointer: `/${field}`, detail }]);
}

/** The runs that a request names, by departure. A range may have none. */
export function runsNamedBy(request: RunsRequest, timetable: Timetable): Run[] | Refusal {
  const { runId, train: number, fromDate, toDate = fromDate } = request;
  if (runId !== undefined) {
    if (number ?? toDate) return invalidField('runId', 'cannot go with a train or dates');
    const run = timetable.run(runId);
    return run ? [run] : noSuchRun();
  }
  if (number === undefined) return invalidField('runId', 'is required, or else train and fromDate');
  if (!fromDate || !toDate) return invalidField('fromDate', 'is required with a train');
  const [fromDay, toDay] = [dayOf(fromDate), dayOf(toDate)];
  if (toDay < fromDay || toDay - fromDay >= MAX_DAYS) {
    return invalidField('toDate', `must make a range of 1 to ${MAX_DAYS} days`);
  }
  const train = timetable.train(number);
  if (!train) return refuse('not-found', `There is no train ${number}`);
  const runs = timetable.runsOf(train, fromDay, toDay);
  return runs.length <= MAX_RUNS
    ? runs
    : invalidField('toDate', `must take in at most ${MAX_RUNS} runs`);
}

/** The stops that an index or a station names: several on a loop, and none if neither is given. */
export function stopsNamed(
  run: Run,
  [stopField, stop]: readonly [string, number | undefined],
  [stationField, station]: readonly [string, string | undefined],
): number[] | Refusal {
  if (station === undefined) {
    if (stop === undefined) return [];
    return stop < run.stops.length
      ? [stop]
      : invalidField(stopField, `must be at most ${run.stops.length - 1} on ${run.date}`);
  }
  if (stop !== undefined) return invalidField(stationField, `cannot go with ${stopField}`);
  const stops = run.stops.flatMap(({ station: { code, name } }, index) =>
    code === station || name === station ? index : [],
  );
  return stops.length > 0
    ? stops
    : invalidField(stationField, `is not a stop of ${run.train} on ${run.date}`);
}

/** The ends that the request gives. A station is its first call, and for the far end the next one. */
export function endsNamed(run: Run, request: StretchRequest): Partial<Stretch> | Refusal {
  const from = stopsNamed(
    run,
    ['fromStop', request.fromStop],
    ['fromStation', request.fromStation],
  );
  if (isRefusal(from)) return from;
  const to = stopsNamed(run, ['toStop', request.toStop], ['toStation', request.toStation]);
  if (isRefusal(to)) return to;
  const ends = { fromStop: from[0], toStop: to.find((stop) => stop > (from[0] ?? 0)) ?? to[0] };
  const errors = stretchErrors(run, stretchOf(run, ends));
  return errors.length > 0 ? invalid(errors) : ends;
}

/** An end that is not given is the run's own. */
export function stretchOf(run: Run, ends: Partial<Stretch>): Stretch {
  const { fromStop = 0, toStop = run.stops.length - 1 } = ends;
  return { fromStop, toStop };
}
