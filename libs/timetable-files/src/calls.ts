import type { StopDefinition } from '@railseat/timetable';
import { clockText } from './clock';
import type { Findings } from './findings';

/** A stop while it is being worked on. Times are seconds into the service day. */
export interface Call {
  readonly row: number;
  readonly station: string;
  arrival: number;
  departure: number;
  km: number | undefined;
  readonly boarding: boolean;
  readonly alighting: boolean;
  readonly train?: string;
}

/** Counts the distances that a tariff cannot use, and will estimate from running time. */
export function noteDistances(calls: readonly Call[], train: string, findings: Findings): void {
  let farthest = calls[0]?.km ?? 0;
  let unsound = 0;
  for (const { km = 0 } of calls.slice(1)) {
    if (km > farthest) farthest = km;
    else unsound += 1;
  }
  if (unsound === calls.length - 1) findings.note('priced-by-time', train);
  else if (unsound > 0) findings.note('estimated-distance', train, unsound);
}

export function stopsOf(calls: readonly Call[], shiftSeconds = 0): StopDefinition[] {
  return calls.map((call, index) => {
    const stop: { -readonly [K in keyof StopDefinition]: StopDefinition[K] } = {
      station: call.station,
    };
    const [first, last] = [index === 0, index === calls.length - 1];
    if (!first) stop.arrival = clockText(call.arrival + shiftSeconds);
    if (!last) stop.departure = clockText(call.departure + shiftSeconds);
    // Exports write -1 for a distance that they do not know.
    if (call.km !== undefined && call.km >= 0) stop.km = Math.round(call.km * 1000) / 1000;
    if (!call.boarding && !last) stop.boarding = false;
    if (!call.alighting && !first) stop.alighting = false;
    if (call.train !== undefined) stop.train = call.train;
    return stop;
  });
}
