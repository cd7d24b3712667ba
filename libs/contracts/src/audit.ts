import { z } from 'zod';

const differenceSchema = z.object({
  kind: z.enum([
    'double-sale',
    'seat-mask',
    'controls',
    'cache',
    'order-without-hold',
    'order-differs-from-hold',
    'hold-without-order',
    'money',
  ]),
  subject: z.string().describe('The id of the run or order'),
  detail: z.string(),
  repaired: z.boolean(),
});
export type AuditDifference = z.infer<typeof differenceSchema>;

/** One page of one service's audit. */
export const auditPageSchema = z.object({
  checked: z.record(z.string(), z.int()),
  differences: z.array(differenceSchema),
  nextCursor: z.string().nullable(),
});
export type AuditPage = z.infer<typeof auditPageSchema>;
