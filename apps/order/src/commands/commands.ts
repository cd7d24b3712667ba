import type { Type } from '@nestjs/common';
import { orderViewSchema, refundAnswerSchema, refundViewSchema } from '@railseat/contracts';
import { MAX_CALLER_ID_LENGTH, MAX_IDEMPOTENCY_KEY_LENGTH, TextField } from '@railseat/http';
import { commandTopic, type TopicDeclaration } from '@railseat/kafka';
import type { z } from 'zod';
import { MAX_ID_LENGTH, OrderRequest, TicketsRequest } from '../orders/order.requests';
import { PaymentRequest, SettlementRequest } from '../payments/payment.requests';

// Each command is its HTTP body, plus what HTTP takes from the token, the headers and the path.

const CustomerIdField = (): PropertyDecorator =>
  TextField(2 * MAX_CALLER_ID_LENGTH + 1, {
    description: "A token's `sub`, or `agency>customer` for an agency's customer",
  });

export class CreateOrderCommand extends OrderRequest {
  @CustomerIdField()
  customerId!: string;

  @TextField(MAX_IDEMPOTENCY_KEY_LENGTH)
  idempotencyKey!: string;
}

export class CancelOrderCommand {
  @CustomerIdField()
  customerId!: string;

  @TextField(MAX_ID_LENGTH)
  orderId!: string;
}

export class RefundOrderCommand extends TicketsRequest {
  @CustomerIdField()
  customerId!: string;

  @TextField(MAX_ID_LENGTH)
  orderId!: string;

  @TextField(MAX_IDEMPOTENCY_KEY_LENGTH)
  idempotencyKey!: string;
}

export class PaymentCapturedCommand extends PaymentRequest {
  @TextField(MAX_ID_LENGTH)
  orderId!: string;
}

export class RefundSettledCommand extends SettlementRequest {
  @TextField(MAX_ID_LENGTH)
  refundId!: string;
}

export interface CommandKind {
  readonly topic: TopicDeclaration;
  readonly summary: string;
  readonly type: Type<object>;
  /** The status and the body of a success. */
  readonly status: number;
  readonly answer: z.ZodType;
  /** It reports money that has moved, so one that cannot be recorded is kept as a dead letter. */
  readonly reportsMoney?: boolean;
}

export const COMMANDS = {
  create: {
    topic: commandTopic('railseat.order.create', 6),
    summary: 'Order seats, all or none',
    type: CreateOrderCommand,
    status: 201,
    answer: orderViewSchema,
  },
  cancel: {
    topic: commandTopic('railseat.order.cancel'),
    summary: 'Cancel an unpaid order',
    type: CancelOrderCommand,
    status: 200,
    answer: orderViewSchema,
  },
  refund: {
    topic: commandTopic('railseat.order.refund'),
    summary: 'Refund tickets',
    type: RefundOrderCommand,
    status: 201,
    answer: refundAnswerSchema,
  },
  captured: {
    topic: commandTopic('railseat.payment.captured'),
    summary: 'Record a payment that has been captured',
    type: PaymentCapturedCommand,
    status: 200,
    answer: orderViewSchema,
    reportsMoney: true,
  },
  settled: {
    topic: commandTopic('railseat.refund.settled'),
    summary: 'Record whether a refund reached the customer',
    type: RefundSettledCommand,
    status: 200,
    answer: refundViewSchema,
    reportsMoney: true,
  },
} as const satisfies Record<string, CommandKind>;

export const COMMAND_KINDS: readonly CommandKind[] = Object.values(COMMANDS);
