import type { Stretch } from '@railseat/seating';
import { z } from 'zod';
import type { Rider } from './holds';
import { instantSchema } from './search';

export const MAX_ALTERNATIVES = 59;

/** One way to fulfil an entry. */
export interface EntryChoice extends Stretch {
  readonly runId: string;
  /** For all passengers, instead of their own. */
  readonly class?: string;
}

export interface EntryRef {
  readonly id: string;
  readonly customerId: string;
}

export interface EntryRequest extends EntryRef {
  readonly fingerprint: string;
  readonly passengers: readonly Rider[];
  readonly choices: readonly EntryChoice[];
  readonly deadlineMs?: number;
}

export const entryViewSchema = z.object({
  id: z.string(),
  status: z
    .enum(['waiting', 'fulfilled', 'withdrawn', 'expired', 'failed'])
    .describe(
      '`failed`: each choice was cancelled, or came up when a passenger had another ticket',
    ),
  deadline: instantSchema,
  position: z.int().optional().describe('From 1: the best place among the choices, while waiting'),
  choices: z.array(
    z.object({
      runId: z.string(),
      fromStop: z.int(),
      toStop: z.int(),
      class: z.string().optional(),
      position: z
        .int()
        .optional()
        .describe('Among choices that want the same class on the same legs'),
    }),
  ),
  orderId: z.string().optional(),
});
export type EntryView = z.infer<typeof entryViewSchema>;

export const entryListSchema = z.object({ entries: z.array(entryViewSchema) });
export type EntryList = z.infer<typeof entryListSchema>;

export interface EntryReceipt {
  readonly entry: EntryView;
  readonly replayed: boolean;
}
