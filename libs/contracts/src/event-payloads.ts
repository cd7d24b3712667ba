import { z } from 'zod';
import { INVENTORY_TOPIC, ORDERS_TOPIC } from './events';
import { orderViewSchema, refundViewSchema, ticketViewSchema } from './orders';
import { problemSchema } from './refusal';
import { instantSchema } from './search';

/** The fields of a refused command that its event repeats. */
export const COMMAND_REFERENCES = [
  'customerId',
  'idempotencyKey',
  'orderId',
  'paymentId',
  'refundId',
] as const;

const owner = {
  orderId: z.string(),
  customerId: z.string(),
  requestId: z.string().optional().describe('Of the request that created the order'),
};
const order = orderViewSchema
  .pick({ version: true, status: true, total: true, expiresAt: true })
  .extend({ ...owner, tickets: z.array(ticketViewSchema.omit({ passenger: true })) });
const refund = refundViewSchema.extend(owner);
const refusedCommand = problemSchema.omit({ type: true, title: true }).extend({
  command: z.string().describe('Its topic'),
  ...Object.fromEntries(COMMAND_REFERENCES.map((name) => [name, z.string().optional()])),
});

const run = z.object({ runId: z.string(), train: z.string(), date: z.string() });
const changedRun = run.extend({
  revision: z.int(),
  changes: z.array(z.string()),
  stops: z.array(
    z.object({
      stop: z.int(),
      station: z.string(),
      code: z.string(),
      arrival: instantSchema.optional(),
      departure: instantSchema.optional(),
    }),
  ),
});
const fullLegs = run.extend({
  class: z.string(),
  legs: z.array(z.int()).describe('Those that changed. Leg n runs from stop n to stop n + 1'),
  fullLegs: z.array(z.int()).describe('All that now have no free seat of the class'),
});

/** The payload of every event, by topic and type. */
export const EVENTS = {
  [ORDERS_TOPIC]: {
    'order.created': order,
    'order.paid': order,
    'order.cancelled': order,
    'order.expired': order,
    'order.changed': order.extend({ reason: z.string() }),
    'order.disrupted': order.extend({ reason: z.string() }),
    'waitlist.fulfilled': order.extend({ entryId: z.string() }),
    'refund.requested': refund,
    'refund.succeeded': refund,
    'refund.failed': refund,
    'command.refused': refusedCommand,
  },
  [INVENTORY_TOPIC]: {
    'run.changed': changedRun,
    'run.cancelled': run.extend({ reason: z.string().optional() }),
    'run.sold-out': fullLegs,
    'run.reopened': fullLegs,
    'timetable.published': z.object({ revision: z.int() }),
  },
} as const;
