import { BERTH_LEVELS, SEAT_POSITIONS } from '@railseat/seating';
import { z } from 'zod';
import { moneySchema } from './money';

export const instantSchema = z.string().describe("RFC 3339, with the station's offset");

export const stopCallSchema = z.object({
  stop: z.int(),
  station: z.string(),
  code: z.string(),
  time: instantSchema,
});

export const berthSchema = z.enum(BERTH_LEVELS);

const classOfferSchema = z.object({
  class: z.string(),
  available: z.int(),
  seatChanges: z
    .object({ count: z.int(), atStops: z.array(z.int()) })
    .optional()
    .describe(
      'When no seat is free for the whole stretch: the trip with the fewest changes of seat',
    ),
  price: moneySchema.describe('In a sleeper class, the price of the cheapest berth level'),
  berths: z
    .array(z.object({ berth: berthSchema, available: z.int(), price: moneySchema }))
    .optional(),
});
export type ClassOffer = z.infer<typeof classOfferSchema>;

const trainOfferSchema = z.object({
  runId: z.string(),
  train: z.string().describe('The number that it leaves the boarding stop under'),
  aliases: z.array(z.string()).optional().describe('Its other numbers'),
  kind: z.string().optional(),
  from: stopCallSchema,
  to: stopCallSchema,
  onSale: z.boolean(),
  saleOpensAt: instantSchema.optional(),
  classes: z.array(classOfferSchema),
});
export type TrainOffer = z.infer<typeof trainOfferSchema>;

export const availabilitySchema = z.object({ trains: z.array(trainOfferSchema) });
export type Availability = z.infer<typeof availabilitySchema>;

export const stationListSchema = z.object({
  stations: z.array(z.object({ code: z.string(), name: z.string(), city: z.string().optional() })),
});
export type StationList = z.infer<typeof stationListSchema>;

export const runViewSchema = z.object({
  runId: z.string(),
  train: z.string(),
  aliases: z.array(z.string()),
  date: z.iso.date().describe('The service date'),
  cancelled: z.boolean(),
  stops: z.array(
    z.object({
      stop: z.int(),
      station: z.string(),
      code: z.string(),
      train: z.string(),
      arrival: instantSchema.optional(),
      departure: instantSchema.optional(),
      km: z.number().optional(),
      boarding: z.boolean(),
      alighting: z.boolean(),
    }),
  ),
  classes: z.array(z.object({ class: z.string(), seats: z.int() })),
});
export type RunView = z.infer<typeof runViewSchema>;

export const pairListSchema = z.object({
  pairs: z.array(
    z.object({ fromStop: z.int(), toStop: z.int(), class: z.string(), available: z.int() }),
  ),
});
export type PairList = z.infer<typeof pairListSchema>;

export const seatMapSchema = z.object({
  runId: z.string(),
  fromStop: z.int(),
  toStop: z.int(),
  seats: z.array(
    z.object({
      coach: z.string(),
      seat: z.string().nullable().describe('Null for a standing place'),
      class: z.string(),
      row: z.int(),
      letter: z.string().optional(),
      position: z.enum(SEAT_POSITIONS).optional(),
      berth: berthSchema.optional(),
      available: z.boolean(),
    }),
  ),
});
export type SeatMap = z.infer<typeof seatMapSchema>;
