import { z } from 'zod';
import type {
  ConsistDefinition,
  StationDefinition,
  TimetableDocument,
  TrainDefinition,
} from './definition';
import { MAX_CONSISTS, MAX_ERRORS, MAX_STATIONS, MAX_TRAINS } from './limits';
import {
  aliasErrors,
  coachErrors,
  factorErrors,
  type FieldError,
  pointerTo,
  trainErrors,
  under,
} from './rules';
import { consistSchema, longTrainSchema, shortTrainSchema, stationSchema } from './schemas';
import { levelsByClass } from './stock';

export interface Faulty {
  readonly errors: FieldError[];
}

/**
 * Checks a train in the short or the long form, and gives the long form with its fields in a fixed
 * order. `number` is undefined where only the input says it. What depends on the rest of the
 * timetable, such as whether a consist exists, is left to `Draft`.
 */
export function checkTrain(
  number: string | undefined,
  input: unknown,
): { train: TrainDefinition } | Faulty {
  const parsed = parse(isLong(input) ? longTrainSchema : shortTrainSchema, input, 'number', number);
  if ('errors' in parsed) return parsed;
  const train = (
    'variants' in parsed.value ? parsed.value : lengthen(parsed.value)
  ) as TrainDefinition;
  return faulty(inFormOf(input, trainErrors(train))) ?? { train };
}

export function checkStation(
  code: string | undefined,
  input: unknown,
): { station: StationDefinition } | Faulty {
  const parsed = parse(stationSchema, input, 'code', code);
  if ('errors' in parsed) return parsed;
  const station = parsed.value;
  return faulty(aliasErrors(station.code, station.aliases)) ?? { station };
}

export function checkConsist(
  name: string | undefined,
  input: unknown,
): { consist: ConsistDefinition } | Faulty {
  const parsed = parse(consistSchema, input, 'name', name);
  if ('errors' in parsed) return parsed;
  const consist = parsed.value as ConsistDefinition;
  return (
    faulty(coachErrors(consist.coaches)) ??
    faulty(factorErrors(consist.factors, levelsByClass(consist.coaches))) ?? { consist }
  );
}

const documentFrame = z.strictObject({
  stations: z.array(z.unknown()).max(MAX_STATIONS).default([]),
  consists: z.array(z.unknown()).max(MAX_CONSISTS).default([]),
  trains: z.array(z.unknown()).max(MAX_TRAINS).default([]),
});

export function checkDocument(input: unknown): { document: TimetableDocument } | Faulty {
  const frame = documentFrame.safeParse(input);
  if (!frame.success) return { errors: firstOf(issueErrors(frame.error)) };
  const errors: FieldError[] = [];
  const sound = <T extends object>(
    list: keyof TimetableDocument,
    check: (name: undefined, entry: unknown) => T | Faulty,
  ): T[] =>
    frame.data[list].flatMap((entry, index) => {
      const result = check(undefined, entry);
      if (!('errors' in result)) return [result];
      errors.push(...under(`/${list}/${index}`, result.errors));
      return [];
    });
  const document = {
    stations: sound<{ station: StationDefinition }>('stations', checkStation).map((r) => r.station),
    consists: sound<{ consist: ConsistDefinition }>('consists', checkConsist).map((r) => r.consist),
    trains: sound<{ train: TrainDefinition }>('trains', checkTrain).map((r) => r.train),
  };
  return errors.length > 0 ? { errors } : { document };
}

/** Turns pointers into a train's long form into pointers into `input`, which may be short. */
export function* inFormOf(input: unknown, errors: Iterable<FieldError>): Generator<FieldError> {
  for (const { pointer, detail } of errors) {
    yield { pointer: isLong(input) ? pointer : pointer.replace(/^\/variants\/0/, ''), detail };
  }
}

export function faulty(errors: Iterable<FieldError>): Faulty | undefined {
  const first = firstOf(errors);
  return first.length > 0 ? { errors: first } : undefined;
}

function firstOf(errors: Iterable<FieldError>): FieldError[] {
  const first: FieldError[] = [];
  for (const error of errors) if (first.push(error) === MAX_ERRORS) break;
  return first;
}

function isRecord(input: unknown): input is Record<string, unknown> {
  return typeof input === 'object' && input !== null && !Array.isArray(input);
}

function isLong(input: unknown): boolean {
  return isRecord(input) && 'variants' in input;
}

function lengthen(short: z.output<typeof shortTrainSchema>): z.output<typeof longTrainSchema> {
  const { number, aliases, kind, timeZone, currency, ...variant } = short;
  const optional = { ...(aliases && { aliases }), ...(kind && { kind }) };
  return { number, ...optional, timeZone, currency, variants: [variant] };
}

function parse<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
  nameField: string,
  name: string | undefined,
): { value: z.output<Schema> } | Faulty {
  if (name !== undefined && isRecord(input)) {
    if ((input[nameField] ?? name) !== name) {
      return { errors: [{ pointer: `/${nameField}`, detail: `Must be ${name}, or be left out` }] };
    }
    input = { ...input, [nameField]: name };
  }
  const parsed = schema.safeParse(input);
  return parsed.success ? { value: parsed.data } : { errors: firstOf(issueErrors(parsed.error)) };
}

export function* issueErrors({ issues }: z.ZodError): Generator<FieldError> {
  for (const issue of issues) {
    if (issue.code !== 'unrecognized_keys') {
      yield { pointer: pointerTo(issue.path), detail: issue.message };
      continue;
    }
    for (const key of issue.keys) {
      yield { pointer: pointerTo([...issue.path, key]), detail: 'Is not a known field' };
    }
  }
}
