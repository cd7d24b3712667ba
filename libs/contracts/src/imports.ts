import { z } from 'zod';
import type { Problem } from './refusal';

/** The lists in a report stop here. The counts beside them are complete. */
export const MAX_LISTED_IN_REPORT = 1000;

const listOf = <Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ count: z.ZodInt; items: z.ZodArray<Item> }> =>
  z.object({ count: z.int(), items: z.array(item).max(MAX_LISTED_IN_REPORT) });

export interface Listed<Item> {
  count: number;
  items: Item[];
}

export function listed<Item>(items: readonly Item[]): Listed<Item> {
  return { count: items.length, items: items.slice(0, MAX_LISTED_IN_REPORT) };
}

const differenceSchema = z.object({
  added: listOf(z.string()),
  changed: listOf(z.string()),
  removed: listOf(z.string()),
  unchanged: z.int().describe('Sent, and already stored just so'),
});
export type Difference = z.infer<typeof differenceSchema>;

const touchedOrderSchema = z.object({
  orderId: z.string(),
  runId: z.string(),
  train: z.string(),
  date: z.string(),
  fromStop: z.int(),
  toStop: z.int(),
  seats: z.array(z.object({ coach: z.string(), seat: z.string().nullable() })),
  reason: z.string(),
});
/** An order whose tickets a change of the timetable touches. */
export type TouchedOrder = z.infer<typeof touchedOrderSchema>;

export const changeReportSchema = z.object({
  published: z.boolean().describe('False for a dry run, a refusal, and when nothing differs'),
  revision: z.int(),
  trains: differenceSchema,
  stations: differenceSchema,
  consists: differenceSchema,
  disrupted: listOf(touchedOrderSchema).describe('Keep their seats, and are told of the change'),
  stranded: listOf(touchedOrderSchema).describe('Could no longer travel, which refuses the change'),
});
export type ChangeReport = z.infer<typeof changeReportSchema>;

const importFaultSchema = z.object({
  file: z.string(),
  row: z.int().optional(),
  train: z.string().optional(),
  reason: z.string(),
});
export type ImportFault = z.infer<typeof importFaultSchema>;

const importNoteSchema = z.object({ code: z.string(), count: z.int(), message: z.string() });
export type ImportNote = z.infer<typeof importNoteSchema>;

export const importReportSchema = changeReportSchema.extend({
  dryRun: z.boolean(),
  format: z.string(),
  faults: listOf(importFaultSchema).describe(
    'Skipped with `skipInvalid`; else they refuse the file',
  ),
  notes: z.array(importNoteSchema),
});
export type ImportReport = z.infer<typeof importReportSchema>;

/**
 * `invalid-request` for a faulty file and `strands-tickets` for a change that sold tickets forbid.
 * It has a report whenever the file could be read. A dry run is refused as the real one would be.
 */
export type ImportProblem = Problem & { readonly report?: ImportReport };

export interface ImportProgress {
  readonly step: 'reading' | 'checking' | 'comparing' | 'publishing';
  /** Rows while reading, and then trains. */
  readonly done: number;
  readonly total?: number;
  readonly file?: string;
}

export const NDJSON = 'application/x-ndjson';

/**
 * With `Accept: application/x-ndjson` an import that has begun answers 200 and one of these per line:
 * progress, and last of all a report or a problem. One that cannot begin gets an ordinary problem.
 */
export type ImportLine =
  | { readonly progress: ImportProgress }
  | { readonly report: ImportReport }
  | { readonly problem: ImportProblem };
