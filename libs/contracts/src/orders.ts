import { z } from 'zod';
import { moneySchema } from './money';
import { berthSchema, instantSchema, stopCallSchema } from './search';

const ticketViewSchema = z.object({
  id: z.string(),
  status: z.enum(['held', 'issued', 'void']),
  runId: z.string(),
  fromStop: z.int(),
  toStop: z.int(),
  class: z.string(),
  coach: z.string(),
  seat: z.string().nullable().describe('Null for a standing place'),
  berth: berthSchema.optional(),
  price: moneySchema,
  train: z.string().optional(),
  from: stopCallSchema.optional(),
  to: stopCallSchema.optional(),
  passenger: z.object({ name: z.string(), documentId: z.string().describe('Masked') }),
});
export type TicketView = z.infer<typeof ticketViewSchema>;

const paymentViewSchema = z.object({
  paymentId: z.string(),
  amount: moneySchema,
  status: z.enum(['received', 'accepted', 'refused']),
  receivedAt: instantSchema,
});
export type PaymentView = z.infer<typeof paymentViewSchema>;

const refundViewSchema = z.object({
  refundId: z.string(),
  paymentId: z.string(),
  amount: moneySchema,
  reason: z.enum(['order-closed', 'already-paid', 'amount-mismatch']),
  status: z.enum(['requested']),
  requestedAt: instantSchema,
});
export type RefundView = z.infer<typeof refundViewSchema>;

export const orderViewSchema = z.object({
  id: z.string(),
  status: z.enum(['pending', 'paid', 'cancelled', 'expired']),
  version: z.int(),
  createdAt: instantSchema,
  expiresAt: instantSchema.describe('When the order lapses unless it is paid'),
  total: moneySchema,
  tickets: z.array(ticketViewSchema),
  payments: z.array(paymentViewSchema),
  refunds: z.array(refundViewSchema),
});
export type OrderView = z.infer<typeof orderViewSchema>;

export const orderListSchema = z.object({
  orders: z.array(orderViewSchema),
  nextCursor: z.string().nullable(),
});
export type OrderList = z.infer<typeof orderListSchema>;
