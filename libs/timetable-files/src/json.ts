import type { ConsistDefinition, StationDefinition, TrainDefinition } from '@railseat/timetable';
import type { Contents, ReadContext } from './context';
import { UnusableFile, UnusableValue } from './findings';
import type { ReadTrain, Sourced } from './reading';
import { consistFor, demand, tariffOf } from './supplied';

type JsonObject = Record<string, unknown>;

const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Reads an export, a list of trains, or one train. Their shape is the validator's to judge. */
export function readJson(text: string, context: ReadContext): Contents {
  const { filename: file } = context.options;
  const { stations, consists, trains, ...others } = asDocument(parseJson(text, file), context);
  for (const key of Object.keys(others)) context.findings.note('unsupported', `the key ${key}`);

  const entries = <T>(name: string, list: unknown = []): Sourced<T>[] => {
    if (!Array.isArray(list)) throw new UnusableFile(`${file}: "${name}" must be a list.`);
    return list.map((definition: T, index) => ({ file, row: index + 1, definition }));
  };
  return {
    stations: entries<StationDefinition>('stations', stations),
    consists: entries<ConsistDefinition>('consists', consists),
    trains: entries('trains', trains).flatMap(
      ({ definition, ...place }) =>
        context.findings.attempt(place, () => ({ ...place, ...completed(definition, context) })) ??
        [],
    ),
  };
}

function parseJson(text: string, file: string): JsonObject | unknown[] {
  try {
    return JSON.parse(text) as JsonObject | unknown[];
  } catch (error) {
    throw new UnusableFile(`${file} is not valid JSON: ${(error as Error).message}.`);
  }
}

function asDocument(json: JsonObject | unknown[], { options }: ReadContext): JsonObject {
  if (Array.isArray(json)) return { trains: json };
  if (!('stops' in json || 'variants' in json)) return json;
  // A PUT's number is in its URL, so a saved body has none; G35.json is the obvious name for it.
  const number =
    json.number ?? options.number ?? /^([A-Z]{0,4}\d+)\.json$/i.exec(options.filename)?.[1];
  if (number === undefined) {
    throw new UnusableFile(
      `${options.filename} is a train with no "number". Add one, or pass --number.`,
    );
  }
  return { trains: [{ ...json, number }] };
}

/** Adds from the options what a train lacks. */
function completed(
  train: unknown,
  context: ReadContext,
): Pick<ReadTrain, 'definition' | 'variants'> {
  if (!isObject(train) || typeof train.number !== 'string') {
    throw new UnusableValue('a train must be an object with a "number" that is a string');
  }
  const { options } = context;
  const { number, timeZone = options.timeZone, currency = options.currency } = train;
  const whose = `Train ${number} of ${options.filename}`;
  demand(whose, { timeZone, currency });

  const variants: unknown[] = Array.isArray(train.variants) ? train.variants : [train];
  for (const variant of variants.filter(isObject)) {
    if (!('consist' in variant || 'coaches' in variant || 'variants' in variant)) {
      demand(whose, { consist: options.consist });
      variant.consist = consistFor(number, context);
    }
    if (options.from ?? options.to) variant.calendar ??= { from: options.from, to: options.to };
    if (options.rate !== undefined && /^[A-Z]{3}$/.test(String(currency))) {
      variant.tariff ??= tariffOf(options.rate, String(currency));
    }
  }
  const definition = { ...train, timeZone, currency } as unknown as TrainDefinition;
  return { definition, variants: variants.map(() => ({ rows: [] })) };
}
