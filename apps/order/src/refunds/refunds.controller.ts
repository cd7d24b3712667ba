import { Body, Controller, Param, Post, Query, Res } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { type RefundAnswer, refundAnswerSchema, type Refusal } from '@railseat/contracts';
import {
  Access,
  Answers,
  type Caller,
  CurrentCaller,
  IdempotencyKey,
  markingReplay,
} from '@railseat/http';
import type { FastifyReply } from 'fastify';
import { DryRunQuery, TicketsRequest } from '../orders/order.requests';
import { Refunder } from './refunder';

@ApiTags('after the sale')
@Controller('v1/orders/:id/refunds')
export class RefundsController {
  constructor(private readonly refunder: Refunder) {}

  @Post()
  @Access('customer')
  @Answers('Refund tickets, or quote it with 200', refundAnswerSchema, 201)
  async refund(
    @CurrentCaller() { id: customerId }: Caller,
    @Param('id') orderId: string,
    @IdempotencyKey({ unlessDryRun: true }) key: string,
    @Query() { dryRun }: DryRunQuery,
    @Body() { ticketIds }: TicketsRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<RefundAnswer | Refusal> {
    if (dryRun) void reply.code(200);
    return markingReplay(
      reply,
      await this.refunder.refund({ customerId, orderId, key, ticketIds, dryRun }),
    );
  }
}
