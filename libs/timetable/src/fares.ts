import { type BerthLevel, MAX_STOPS, type Stretch } from '@railseat/seating';
import { at } from './at';
import type { FareDefinition, StopDefinition, VariantDefinition } from './definition';
import { MAX_FARE_MINOR_UNITS } from './limits';
import type { ClassLevels } from './stock';

type Factors = Readonly<Record<string, number>>;

/** Seconds from the start of the service day, by stop. */
export interface Times {
  readonly arrivals: readonly number[];
  readonly departures: readonly number[];
}

/** How one berth level of a class is priced, or the whole of a class without berths. */
interface Level {
  readonly berth: BerthLevel | undefined;
  readonly factor: number;
  readonly listed?: ReadonlyMap<number, number>;
}

type Levels = ReadonlyMap<string, readonly Level[]>;

const NO_FACTORS: Factors = {};
/** Most trains are priced by their consist alone, and thousands of them then share one table. */
const levelsByConsist = new WeakMap<ClassLevels, { factors: Factors; levels: Levels }>();

export class Fares {
  private readonly levels: Levels;
  private readonly rate?: number;
  private readonly km?: readonly number[];

  constructor(
    variant: VariantDefinition,
    private readonly times: Times,
    classes: ClassLevels,
    consistFactors: Factors = NO_FACTORS,
  ) {
    const { stops, tariff } = variant;
    this.rate = tariff?.rate;
    this.km = tariff && distancesKm(stops, times);
    this.levels = levelsOf(variant, classes, consistFactors);
  }

  /** Without a berth, a sleeper class costs what its cheapest level does. */
  price(stretch: Stretch, seatClass: string, berth?: BerthLevel): number | undefined {
    let lowest: number | undefined;
    for (const level of this.levels.get(seatClass) ?? []) {
      const amount = level.listed?.get(keyOf(stretch)) ?? this.byTariff(stretch, level.factor);
      if (amount === undefined) return undefined;
      if (!berth || berth === level.berth) lowest = Math.min(amount, lowest ?? amount);
    }
    return lowest;
  }

  private byTariff({ fromStop, toStop }: Stretch, factor: number): number | undefined {
    if (this.rate === undefined) return undefined;
    const length = this.km
      ? at(this.km, toStop) - at(this.km, fromStop)
      : (at(this.times.arrivals, toStop) - at(this.times.departures, fromStop)) / 60;
    const amount = Math.round(Math.max(length, 1) * this.rate * factor);
    return Math.min(Math.max(amount, 1), MAX_FARE_MINOR_UNITS);
  }
}

function levelsOf(
  { fares, tariff }: VariantDefinition,
  classes: ClassLevels,
  consistFactors: Factors,
): Levels {
  const isPlain = !fares && !tariff?.factors;
  const shared = isPlain ? levelsByConsist.get(classes) : undefined;
  if (shared?.factors === consistFactors) return shared.levels;
  const levels = new Map<string, Level[]>();
  for (const [seatClass, berths] of classes) {
    const ofClass = berths.map((berth) => ({
      berth,
      factor:
        factorIn(tariff?.factors ?? NO_FACTORS, seatClass, berth) ??
        factorIn(consistFactors, seatClass, berth) ??
        1,
      listed: fares && listedFares(fares, seatClass, berth),
    }));
    levels.set(seatClass, ofClass);
  }
  if (isPlain) levelsByConsist.set(classes, { factors: consistFactors, levels });
  return levels;
}

function keyOf({ fromStop, toStop }: Stretch): number {
  return fromStop * MAX_STOPS + toStop;
}

export function factorIn(
  factors: Factors,
  seatClass: string,
  berth?: BerthLevel,
): number | undefined {
  const own = (key: string): number | undefined =>
    Object.hasOwn(factors, key) ? factors[key] : undefined;
  return (berth && own(`${seatClass}:${berth}`)) ?? own(seatClass);
}

function listedFares(
  fares: readonly FareDefinition[],
  seatClass: string,
  berth?: BerthLevel,
): Map<number, number> {
  const listed = new Map<number, number>();
  for (const fare of fares) {
    if (fare.class !== seatClass) continue;
    if (fare.berth === berth || (!fare.berth && !listed.has(keyOf(fare)))) {
      listed.set(keyOf(fare), fare.amount);
    }
  }
  return listed;
}

/**
 * A distance for every stop, or none for a route with fewer than two. A stop whose own is missing
 * or fails to grow is placed by running time: between its sound neighbours, or past the outermost
 * of them at the route's mean speed.
 */
function distancesKm(stops: readonly StopDefinition[], times: Times): number[] | undefined {
  const running = [0];
  for (let stop = 1; stop < stops.length; stop++) {
    const seconds = at(times.arrivals, stop) - at(times.departures, stop - 1);
    running.push(at(running, stop - 1) + Math.max(seconds, 1));
  }
  const sound: { km: number; seconds: number }[] = [];
  for (const [stop, { km = stop === 0 ? 0 : -1 }] of stops.entries()) {
    if (km > (sound.at(-1)?.km ?? -1)) sound.push({ km, seconds: at(running, stop) });
  }
  if (sound.length < 2) return undefined;
  let next = 1;
  return running.map((seconds) => {
    while (next < sound.length && at(sound, next).seconds < seconds) next++;
    const from = at(sound, next < sound.length ? next - 1 : 0);
    const to = at(sound, Math.min(next, sound.length - 1));
    return from.km + ((to.km - from.km) * (seconds - from.seconds)) / (to.seconds - from.seconds);
  });
}
