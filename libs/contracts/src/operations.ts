import { z } from 'zod';
import { PASSENGER_TYPES } from './holds';
import { berthSchema, instantSchema } from './search';

/** Each is a POST to `/v1/admin/actions/{kind}`. */
const ACTION_KINDS = [
  'block',
  'unblock',
  'stop-sale',
  'resume-sale',
  'set-quota',
  'end-quota',
  'swap',
  'cancel',
] as const;
export type ActionKind = (typeof ACTION_KINDS)[number];

const stretchShape = { fromStop: z.int(), toStop: z.int() };
const seatShape = {
  coach: z.string(),
  seat: z.string().nullable().describe('Null for a standing place'),
};
const runShape = {
  runId: z.string(),
  train: z.string(),
  date: z.iso.date().describe('The service date'),
};

const runTicketSchema = z.object({
  ticketId: z.string(),
  orderId: z.string(),
  status: z.enum(['held', 'issued']),
  ...stretchShape,
  class: z.string(),
  ...seatShape,
});
/** A ticket that owns a seat of a run. */
export type RunTicket = z.infer<typeof runTicketSchema>;

const touchedTicketSchema = runTicketSchema.extend({
  fate: z
    .enum(['kept', 'moved', 'unseated'])
    .describe('An unseated ticket is refunded in full or, if it is unpaid, cancelled'),
  movedTo: z.object(seatShape).optional(),
});
export type TouchedTicket = z.infer<typeof touchedTicketSchema>;

const effectSchema = z.object({
  ...runShape,
  changed: z.boolean().describe('False if the run was already as asked'),
  seats: z.int().optional().describe('How many the block, the quota or the new consist has'),
  kept: z.int().describe('Tickets left on blocked seats'),
  moved: z.int(),
  unseated: z.int(),
});

const runOutcomeSchema = effectSchema.extend({ tickets: z.array(touchedTicketSchema) });
export type RunOutcome = z.infer<typeof runOutcomeSchema>;

export const actionAnswerSchema = z.object({
  id: z.string().optional().describe('Missing in a dry run'),
  kind: z.enum(ACTION_KINDS),
  runs: z.array(runOutcomeSchema),
});
export type ActionAnswer = z.infer<typeof actionAnswerSchema>;

const actionRecordSchema = effectSchema.extend({
  id: z.string().describe('Shared by the runs of one action'),
  kind: z.enum(ACTION_KINDS),
  by: z.string().nullable().describe("The token's subject; null for a quota that ended on time"),
  at: instantSchema,
  request: z.record(z.string(), z.unknown()),
});
/** What one action did to one run. */
export type ActionRecord = z.infer<typeof actionRecordSchema>;

export const actionListSchema = z.object({
  actions: z.array(actionRecordSchema),
  nextCursor: z.string().nullable(),
});
export type ActionList = z.infer<typeof actionListSchema>;

const runControlsSchema = z.object({
  ...runShape,
  cancelled: z.boolean(),
  saleStopped: z.boolean(),
  saleStoppedAtStops: z.array(z.int()),
  swappedTo: z.string().optional().describe('The consist, after a swap'),
  blocks: z.array(
    z.object({
      ...stretchShape,
      coach: z.string(),
      seats: z.array(z.string()).optional().describe('Missing for the whole coach'),
    }),
  ),
  quotas: z.array(
    z.object({
      name: z.string(),
      class: z.string(),
      seats: z.int(),
      fromStop: z.int().optional(),
      toStop: z.int().optional(),
      minLegs: z.int().optional(),
      until: instantSchema,
    }),
  ),
});
export type RunControlsView = z.infer<typeof runControlsSchema>;

export const runControlsListSchema = z.object({ runs: z.array(runControlsSchema) });
export type RunControlsList = z.infer<typeof runControlsListSchema>;

export const runLoadSchema = z.object({
  ...runShape,
  legs: z.array(
    z.object({
      ...stretchShape,
      from: z.string(),
      to: z.string(),
      classes: z.array(
        z.object({
          class: z.string(),
          seats: z.int().describe('The sum of the other four'),
          sold: z.int(),
          held: z.int(),
          blocked: z.int(),
          free: z.int(),
        }),
      ),
    }),
  ),
});
export type RunLoad = z.infer<typeof runLoadSchema>;

const seatUseSchema = z.object({
  ...stretchShape,
  state: z.enum(['sold', 'held', 'blocked']),
  orderId: z.string().optional(),
});
export type SeatUse = z.infer<typeof seatUseSchema>;

export const runOccupancySchema = z.object({
  ...runShape,
  seats: z.array(
    z.object({
      ...seatShape,
      class: z.string(),
      berth: berthSchema.optional(),
      quota: z.string().optional().describe('The quota that keeps it'),
      taken: z.array(seatUseSchema).describe('In order of travel, without overlaps'),
    }),
  ),
});
export type RunOccupancy = z.infer<typeof runOccupancySchema>;

/** Who owns a run's seats, in the order of the train. `ticket` knows no names. */
export interface RunTickets {
  readonly runId: string;
  readonly train: string;
  readonly date: string;
  readonly stations: readonly string[];
  /** `passenger` is a position in the order's passenger list. */
  readonly tickets: readonly (RunTicket & { readonly passenger: number })[];
}

const manifestLineSchema = runTicketSchema.extend({
  from: z.string(),
  to: z.string(),
  name: z.string(),
  documentId: z.string().describe('Masked'),
  type: z.enum(PASSENGER_TYPES),
  atStop: z
    .enum(['boards', 'alights', 'stays'])
    .optional()
    .describe('What the ticket does at the stop that was asked for'),
});
export type ManifestLine = z.infer<typeof manifestLineSchema>;

export const manifestSchema = z.object({ ...runShape, tickets: z.array(manifestLineSchema) });
export type Manifest = z.infer<typeof manifestSchema>;
