import { z } from 'zod';
import { PASSENGER_TYPES } from './holds';
import { moneySchema } from './money';
import { problemSchema } from './refusal';
import { berthSchema, instantSchema, stopCallSchema } from './search';

export const ticketViewSchema = z.object({
  id: z.string(),
  status: z.enum(['held', 'issued', 'void', 'refunded', 'changed']),
  runId: z.string(),
  fromStop: z.int(),
  toStop: z.int(),
  class: z.string(),
  coach: z.string(),
  seat: z.string().nullable().describe('Null for a standing place'),
  berth: berthSchema.optional(),
  price: moneySchema,
  wishMet: z.boolean().optional().describe('Given if the passenger had a wish'),
  train: z.string().optional(),
  from: stopCallSchema.optional(),
  to: stopCallSchema.optional(),
  passenger: z.object({
    name: z.string(),
    documentId: z.string().describe('Masked'),
    type: z.enum(PASSENGER_TYPES),
  }),
});
export type TicketView = z.infer<typeof ticketViewSchema>;

const paymentViewSchema = z.object({
  paymentId: z.string(),
  amount: moneySchema,
  status: z.enum(['received', 'accepted', 'refused']),
  changeId: z.string().optional(),
  receivedAt: instantSchema,
});
export type PaymentView = z.infer<typeof paymentViewSchema>;

export const PAYMENT_REFUSALS = ['order-closed', 'already-paid', 'amount-mismatch'] as const;

export const REFUND_OUTCOMES = ['succeeded', 'failed'] as const;
export type RefundOutcome = (typeof REFUND_OUTCOMES)[number];

export const refundViewSchema = z.object({
  refundId: z.string(),
  paymentId: z.string(),
  amount: moneySchema,
  reason: z.enum([...PAYMENT_REFUSALS, 'refund', 'change', 'disruption']),
  status: z.enum(['requested', ...REFUND_OUTCOMES]).describe('A failed refund is still owed'),
  requestedAt: instantSchema,
});
export type RefundView = z.infer<typeof refundViewSchema>;

const changeQuoteSchema = z.object({
  fee: moneySchema,
  amountDue: moneySchema.describe(
    'New fares, less old fares, plus the fee, when that is above zero',
  ),
  amountReturned: moneySchema.describe('The same sum, when it is below zero'),
});
export type ChangeQuote = z.infer<typeof changeQuoteSchema>;

const changeViewSchema = changeQuoteSchema.extend({
  changeId: z.string(),
  status: z.enum(['pending', 'completed', 'cancelled', 'expired']),
  expiresAt: instantSchema.describe('When it lapses unless `amountDue` is paid'),
  oldTicketIds: z.array(z.string()),
  newTicketIds: z.array(z.string()),
});
export type ChangeView = z.infer<typeof changeViewSchema>;

export const orderViewSchema = z.object({
  id: z.string(),
  status: z.enum(['pending', 'paid', 'cancelled', 'expired', 'refunded']),
  version: z.int(),
  createdAt: instantSchema,
  expiresAt: instantSchema.describe('When the order lapses unless it is paid'),
  total: moneySchema.describe('The price of the tickets as first ordered'),
  tickets: z.array(ticketViewSchema),
  payments: z.array(paymentViewSchema),
  refunds: z.array(refundViewSchema),
  changes: z.array(changeViewSchema),
});
export type OrderView = z.infer<typeof orderViewSchema>;

export const queuedOrderSchema = z.object({
  id: z.string(),
  status: z.enum(['queued', 'placed', 'refused']),
  orderId: z.string().optional(),
  order: orderViewSchema.optional().describe('As it is now, once it is placed'),
  problem: problemSchema.optional().describe('What a direct order would have been told'),
});
export type QueuedOrderView = z.infer<typeof queuedOrderSchema>;

export const orderListSchema = z.object({
  orders: z.array(orderViewSchema),
  nextCursor: z.string().nullable(),
});
export type OrderList = z.infer<typeof orderListSchema>;

export const adminOrderViewSchema = orderViewSchema.extend({ customerId: z.string() });
export type AdminOrderView = z.infer<typeof adminOrderViewSchema>;

export const adminOrderListSchema = orderListSchema.extend({
  orders: z.array(adminOrderViewSchema),
});
export type AdminOrderList = z.infer<typeof adminOrderListSchema>;

export const refundAnswerSchema = z.object({
  fee: moneySchema,
  amount: moneySchema.describe('What is paid back'),
  order: orderViewSchema,
});
export type RefundAnswer = z.infer<typeof refundAnswerSchema>;

/** A dry run has only the amounts and the order. */
export const changeAnswerSchema = changeViewSchema.partial().extend({
  ...changeQuoteSchema.shape,
  id: z.string().optional().describe('The same as `changeId`'),
  order: orderViewSchema,
});
export type ChangeAnswer = z.infer<typeof changeAnswerSchema>;
