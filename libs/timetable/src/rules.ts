import { type BerthLevel, type Coach, MAX_SEATS, seatCountOf } from '@railseat/seating';
import { secondsOf } from './days';
import type {
  FareDefinition,
  StopDefinition,
  TrainDefinition,
  VariantDefinition,
} from './definition';
import { MAX_CLASSES } from './limits';
import { type ClassLevels, levelsByClass } from './stock';

export interface FieldError {
  /** A JSON pointer into what was sent. */
  readonly pointer: string;
  readonly detail: string;
}

export function* under(prefix: string, errors: Iterable<FieldError>): Generator<FieldError> {
  for (const { pointer, detail } of errors) yield { pointer: prefix + pointer, detail };
}

/** What a schema cannot say about a train whose fields are each sound. */
export function* trainErrors(train: TrainDefinition): Generator<FieldError> {
  yield* aliasErrors(train.number, train.aliases);
  for (const [index, variant] of train.variants.entries()) {
    yield* under(`/variants/${index}`, variantErrors(variant));
  }
}

export function* aliasErrors(own: string, aliases: readonly string[] = []): Generator<FieldError> {
  for (const [index, alias] of aliases.entries()) {
    if (alias === own || aliases.indexOf(alias) < index) {
      yield { pointer: `/aliases/${index}`, detail: `${alias} is given twice` };
    }
  }
}

function* variantErrors(variant: VariantDefinition): Generator<FieldError> {
  const { calendar, stops, coaches, consist } = variant;
  if (calendar.from && calendar.to && calendar.to < calendar.from) {
    yield { pointer: '/calendar/to', detail: `Must not be before ${calendar.from}` };
  }
  yield* under('/stops', timeErrors(stops));
  yield* fareErrors(variant);
  if (!coaches === !consist) {
    yield { pointer: '/coaches', detail: 'Give either coaches or the name of a consist' };
  } else if (coaches) {
    const errors = [...coachErrors(coaches)];
    yield* errors.length > 0 ? errors : pricingErrors(variant, levelsByClass(coaches));
  }
}

function* timeErrors(stops: readonly StopDefinition[]): Generator<FieldError> {
  let latest = { seconds: 0, time: '', station: '' };
  for (const [index, stop] of stops.entries()) {
    const needed = index === 0 ? 'departure' : 'arrival';
    const atEnd = index === 0 || index === stops.length - 1;
    if (!stop[needed] && (atEnd || !stop.departure)) {
      yield { pointer: `/${index}/${needed}`, detail: `${stop.station} has no ${needed} time` };
    }
    for (const field of ['arrival', 'departure'] as const) {
      const time = stop[field];
      if (!time) continue;
      const seconds = secondsOf(time);
      if (seconds < latest.seconds) {
        yield {
          pointer: `/${index}/${field}`,
          detail:
            `Time runs backwards: ${time} at ${stop.station} follows ${latest.time} at ` +
            `${latest.station}. Times after midnight count on from 24:00`,
        };
      }
      latest = { seconds, time, station: stop.station };
    }
  }
}

export function fareKey({ fromStop, toStop, class: seatClass, berth }: FareDefinition): string {
  return `${fromStop}:${toStop}:${seatClass}:${berth ?? ''}`;
}

function* fareErrors({ fares = [], stops }: VariantDefinition): Generator<FieldError> {
  const seen = new Set<string>();
  for (const [index, fare] of fares.entries()) {
    const key = fareKey(fare);
    if (fare.toStop >= stops.length) {
      yield { pointer: `/fares/${index}/toStop`, detail: `The last stop is ${stops.length - 1}` };
    } else if (fare.toStop <= fare.fromStop) {
      yield { pointer: `/fares/${index}/toStop`, detail: 'Must be after fromStop' };
    } else if (seen.has(key)) {
      yield { pointer: `/fares/${index}`, detail: 'This stretch and class already has a fare' };
    }
    seen.add(key);
  }
}

/** Whether a variant's fares and factors suit the coaches that it runs with. */
export function* pricingErrors(
  { fares = [], tariff }: VariantDefinition,
  classes: ClassLevels,
): Generator<FieldError> {
  yield* under('/tariff', factorErrors(tariff?.factors, classes));
  const listed = new Set(fares.map(fareKey));
  for (const [index, fare] of fares.entries()) {
    const { class: seatClass, berth } = fare;
    const levels = classes.get(seatClass);
    const has = (level?: BerthLevel): boolean => listed.has(fareKey({ ...fare, berth: level }));
    if (!levels) {
      const known = [...classes.keys()].join(', ');
      yield {
        pointer: `/fares/${index}/class`,
        detail: `No coach has the class ${seatClass}; they have ${known}`,
      };
    } else if (berth && !levels.includes(berth)) {
      yield { pointer: `/fares/${index}/berth`, detail: `${seatClass} has no ${berth} berths` };
    } else if (berth && !tariff && !has() && !levels.every((level) => has(level))) {
      yield {
        pointer: `/fares/${index}/berth`,
        detail: `Price every berth level of ${seatClass}, or add a fare without a berth`,
      };
    }
  }
}

export function* factorErrors(
  factors: Readonly<Record<string, number>> | undefined,
  classes: ClassLevels,
): Generator<FieldError> {
  if (!factors) return;
  const known = [...classes].flatMap(([seatClass, levels]) => [
    seatClass,
    ...levels.flatMap((level) => (level ? [`${seatClass}:${level}`] : [])),
  ]);
  for (const key of Object.keys(factors).filter((name) => !known.includes(name))) {
    yield { pointer: pointerTo(['factors', key]), detail: `Must be one of ${known.join(', ')}` };
  }
}

const SECTION_SHAPES = ['letters,rows', 'letters,seats', 'bays,levels', 'standing'];

/** Rows and numbers run on through a coach, so only a repeat within a section can clash. */
export function* coachErrors(coaches: readonly Coach[]): Generator<FieldError> {
  let places = 0;
  for (const [index, section] of coaches.entries()) {
    const pointer = `/coaches/${index}`;
    const shape = Object.keys(section).filter((key) => key !== 'number' && key !== 'class');
    if (!SECTION_SHAPES.includes(shape.sort().join())) {
      const detail = 'Give rows and letters, seats and letters, bays and levels, or standing';
      yield { pointer, detail };
      continue;
    }
    places += seatCountOf(section);
    if ('letters' in section && /([A-Z]).*\1/.test(section.letters)) {
      yield { pointer: `${pointer}/letters`, detail: 'A letter twice would name two seats alike' };
    }
    if ('levels' in section && new Set(section.levels).size < section.levels.length) {
      yield { pointer: `${pointer}/levels`, detail: 'A level twice would name two berths alike' };
    }
  }
  if (places > MAX_SEATS) {
    yield { pointer: '/coaches', detail: `Must have at most ${MAX_SEATS} places, not ${places}` };
  }
  if (new Set(coaches.map((section) => section.class)).size > MAX_CLASSES) {
    yield { pointer: '/coaches', detail: `Must have at most ${MAX_CLASSES} classes` };
  }
}

export function pointerTo(path: readonly PropertyKey[]): string {
  return path.map((key) => `/${String(key).replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');
}
