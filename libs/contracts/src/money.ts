import { z } from 'zod';

export const moneySchema = z.object({
  amount: z.int().describe('In minor units'),
  currency: z.string().describe('ISO 4217'),
});
export type Money = z.infer<typeof moneySchema>;

export function fareOf(allocations: readonly Pick<Money, 'amount'>[]): number {
  return allocations.reduce((sum, allocation) => sum + allocation.amount, 0);
}
