import type { StopDefinition } from '@railseat/timetable';
import { clockText } from './clock';
import type { Findings } from './findings';

const MIN_ESTIMATED_LEG_KM = 1;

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

/**
 * Makes distance start at 0 and grow on every leg, so that no fare is zero or less. A leg that
 * lacks a sound distance is taken to run at the average speed of the legs that have one.
 */
export function mendDistances(calls: readonly Call[], train: string, findings: Findings): void {
  const legs = calls.slice(1).map((to, index) => {
    const from = calls[index] ?? to;
    const km = (to.km ?? NaN) - (from.km ?? (index === 0 ? 0 : NaN));
    return { to, km, seconds: Math.max(0, to.arrival - from.departure) };
  });
  const sound = legs.filter((leg) => leg.km > 0);
  for (const call of calls) call.km = sound.length > 0 ? 0 : undefined;
  if (sound.length === 0) return;

  const soundSeconds = sound.reduce((sum, leg) => sum + leg.seconds, 0);
  const kmPerSecond = soundSeconds && sound.reduce((sum, leg) => sum + leg.km, 0) / soundSeconds;
  let total = 0;
  for (const { to, km, seconds } of legs) {
    total += km > 0 ? km : Math.max(MIN_ESTIMATED_LEG_KM, Math.round(seconds * kmPerSecond));
    to.km = Math.round(total * 1000) / 1000;
  }
  if (sound.length < legs.length)
    findings.note('estimated-distance', train, legs.length - sound.length);
}

export function stopsOf(calls: readonly Call[], shiftSeconds = 0): StopDefinition[] {
  return calls.map((call, index) => {
    const stop: { -readonly [K in keyof StopDefinition]: StopDefinition[K] } = {
      station: call.station,
    };
    const [first, last] = [index === 0, index === calls.length - 1];
    if (!first) stop.arrival = clockText(call.arrival + shiftSeconds);
    if (!last) stop.departure = clockText(call.departure + shiftSeconds);
    if (call.km !== undefined) stop.km = call.km;
    if (!call.boarding && !last) stop.boarding = false;
    if (!call.alighting && !first) stop.alighting = false;
    if (call.train !== undefined) stop.train = call.train;
    return stop;
  });
}
