import { z } from 'zod';

export const hotKeyListSchema = z.object({
  keys: z.array(
    z.object({
      from: z.string(),
      to: z.string(),
      date: z.iso.date().optional().describe('A pin without one covers every date on sale'),
      pinned: z.boolean(),
      searchesPerSecond: z.number().describe('On the copy that answers; 0 unless the key is hot'),
      warmRuns: z.int().describe('How many of its runs are kept warm'),
    }),
  ),
});
export type HotKeyList = z.infer<typeof hotKeyListSchema>;

export const warmReportSchema = z.object({
  date: z.iso.date(),
  runs: z.int(),
  nextDate: z.iso.date().optional().describe('The next date that may be on sale'),
});
export type WarmReport = z.infer<typeof warmReportSchema>;
