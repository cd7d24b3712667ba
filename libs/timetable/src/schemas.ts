import { BERTH_LEVELS, MAX_SEATS, MAX_STOPS } from '@railseat/seating';
import { z } from 'zod';
import { parseDay } from './days';
import { WEEKDAYS } from './definition';
import * as limits from './limits';
import { Zone } from './zone';

const CURRENCIES = new Set(Intl.supportedValuesOf('currency'));
export const isCurrency = (code: string): boolean => CURRENCIES.has(code);

const UNPRINTABLE_OR_PADDED = /[\p{Cc}\p{Cs}]|^\s|\s$/u;

const text = (maxLength: number): z.ZodString =>
  z
    .string()
    .min(1)
    .max(maxLength)
    .refine(
      (value) => !UNPRINTABLE_OR_PADDED.test(value),
      'Must have no control characters, and no space at either end',
    );

const trainNumber = text(limits.MAX_TRAIN_NUMBER_LENGTH);
const stationText = text(limits.MAX_STATION_TEXT_LENGTH);
const label = text(limits.MAX_LABEL_LENGTH);
const seatClass = label.regex(/^[^:]*$/, 'Must have no colon');
const count = z.int().min(1).max(MAX_SEATS);
const stopIndex = z.int().min(0).lt(MAX_STOPS);

const timeZone = z
  .string()
  .max(limits.MAX_ZONE_NAME_LENGTH, { abort: true })
  .refine((name) => Zone.exists(name), 'Must be an IANA time zone, such as Asia/Shanghai');

const date = z
  .string()
  .refine(
    (value) => parseDay(value) !== undefined,
    `Must be a date as YYYY-MM-DD, from ${limits.MIN_YEAR} to ${limits.MAX_YEAR}`,
  )
  .meta({ format: 'date' });

const time = z
  .string()
  .regex(
    new RegExp(`^\\d{1,${limits.MAX_HOUR_DIGITS}}:[0-5]\\d(:[0-5]\\d)?$`),
    `Must be a time as HH:MM or HH:MM:SS, below ${10 ** limits.MAX_HOUR_DIGITS} hours`,
  )
  .describe('Counted from the service day, so 25:10 is 01:10 on the next day.');

const factors = z
  .record(text(2 * limits.MAX_LABEL_LENGTH), z.number().positive().max(limits.MAX_FACTOR))
  .refine(
    (value) => Object.keys(value).length <= limits.MAX_FACTORS,
    `Must have at most ${limits.MAX_FACTORS} factors`,
  )
  .describe('What the rate is multiplied by, keyed by `class` or `class:berth`.');

const coaches = z
  .array(
    z
      .strictObject({
        number: text(limits.MAX_COACH_NUMBER_LENGTH),
        class: seatClass,
        rows: count.optional(),
        seats: count.optional(),
        letters: z
          .string()
          .max(limits.MAX_ROW_PATTERN_LENGTH)
          .regex(/^[A-Z]+( [A-Z]+)*$/, 'Must be capital letters, with a space for each aisle')
          .optional(),
        bays: count.optional(),
        levels: z.array(z.enum(BERTH_LEVELS)).min(1).max(BERTH_LEVELS.length).optional(),
        standing: count.optional(),
      })
      .describe('Has rows and letters, seats and letters, bays and levels, or standing.'),
  )
  .min(1)
  .max(limits.MAX_COACH_SECTIONS);

const calendar = z.strictObject({
  from: date.optional(),
  to: date.optional(),
  weekdays: z.array(z.enum(WEEKDAYS)).max(WEEKDAYS.length).optional(),
  dates: z.array(date).max(limits.MAX_CALENDAR_DATES).optional(),
  except: z.array(date).max(limits.MAX_CALENDAR_DATES).optional(),
});

const stop = z.strictObject({
  station: stationText.describe('A code, or else a name. An unknown station is created.'),
  arrival: time.optional(),
  departure: time.optional(),
  km: z.number().min(0).max(limits.MAX_KM).optional(),
  timeZone: timeZone.optional(),
  boarding: z.boolean().optional(),
  alighting: z.boolean().optional(),
  train: trainNumber.optional().describe('The number that the train takes from this stop on.'),
});

const fare = z.strictObject({
  fromStop: stopIndex,
  toStop: stopIndex,
  class: seatClass,
  berth: z.enum(BERTH_LEVELS).optional(),
  amount: z.int().min(1).max(limits.MAX_FARE_MINOR_UNITS).describe('In minor units.'),
});

const tariff = z.strictObject({
  rate: z
    .number()
    .positive()
    .max(limits.MAX_RATE_MINOR_UNITS)
    .describe('Minor units per km, or per minute on a route without distances.'),
  factors: factors.optional(),
});

const variant = z.strictObject({
  calendar: calendar.default({}),
  stops: z.array(stop).min(2).max(MAX_STOPS),
  consist: label.optional(),
  coaches: coaches.optional(),
  fares: z.array(fare).max(limits.MAX_FARES).optional(),
  tariff: tariff.optional(),
});

const trainHead = {
  number: trainNumber,
  aliases: z.array(trainNumber).max(limits.MAX_TRAIN_ALIASES).optional(),
  kind: label.optional(),
  timeZone,
  currency: z.string().refine(isCurrency, 'Must be an ISO 4217 currency code, such as CNY'),
};

export const shortTrainSchema = z.strictObject({ ...trainHead, ...variant.shape });

export const longTrainSchema = z.strictObject({
  ...trainHead,
  variants: z.array(variant).min(1).max(limits.MAX_VARIANTS),
});

export const stationSchema = z.strictObject({
  code: stationText,
  name: stationText,
  city: stationText.optional(),
  timeZone: timeZone.optional(),
  aliases: z.array(stationText).max(limits.MAX_STATION_ALIASES).optional(),
});

export const consistSchema = z.strictObject({ name: label, coaches, factors: factors.optional() });

export const documentSchema = z.strictObject({
  stations: z.array(stationSchema).max(limits.MAX_STATIONS),
  consists: z.array(consistSchema).max(limits.MAX_CONSISTS),
  trains: z.array(longTrainSchema).max(limits.MAX_TRAINS),
});

/** The bodies of the admin API's PUTs, whose path already says what they are called. */
export const trainBodySchema = z.union([
  shortTrainSchema.partial({ number: true }),
  longTrainSchema.partial({ number: true }),
]);
export const stationBodySchema = stationSchema.partial({ code: true });
export const consistBodySchema = consistSchema.partial({ name: true });
