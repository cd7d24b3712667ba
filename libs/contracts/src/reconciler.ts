import { z } from 'zod';

export const reconcilerStatusSchema = z.object({
  consuming: z.boolean().describe('Whether the copy that answers is in the consumer group'),
  lagEvents: z
    .int()
    .nullable()
    .describe('Seat changes in Kafka that are not yet in Redis. Null if Kafka does not answer'),
});
export type ReconcilerStatus = z.infer<typeof reconcilerStatusSchema>;
