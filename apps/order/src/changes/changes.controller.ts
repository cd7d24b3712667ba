import { Body, Controller, HttpCode, Param, Post, Query, Res } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { type ChangeAnswer, changeAnswerSchema, type Refusal } from '@railseat/contracts';
import {
  Access,
  Answers,
  type Caller,
  CurrentCaller,
  IdempotencyKey,
  markingReplay,
} from '@railseat/http';
import type { FastifyReply } from 'fastify';
import { DryRunQuery } from '../orders/order.requests';
import { ChangeRequest } from './change.request';
import { Changer } from './changer';

@ApiTags('after the sale')
@Controller('v1/orders/:id/changes')
export class ChangesController {
  constructor(private readonly changer: Changer) {}

  @Post()
  @Access('customer')
  @Answers(
    'Change tickets to another train, date or class, or quote it with 200',
    changeAnswerSchema,
    201,
  )
  async change(
    @CurrentCaller() { id: customerId }: Caller,
    @Param('id') orderId: string,
    @IdempotencyKey({ unlessDryRun: true }) key: string,
    @Query() { dryRun }: DryRunQuery,
    @Body() request: ChangeRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<ChangeAnswer | Refusal> {
    if (dryRun) void reply.code(200);
    return markingReplay(
      reply,
      await this.changer.change({ customerId, orderId, key, request, dryRun }),
    );
  }

  @Post(':changeId/cancel')
  @HttpCode(200)
  @Access('customer', { shedLast: true })
  @Answers('Give up a change that is waiting for payment', changeAnswerSchema)
  cancel(
    @CurrentCaller() caller: Caller,
    @Param('id') orderId: string,
    @Param('changeId') changeId: string,
  ): Promise<ChangeAnswer | Refusal> {
    return this.changer.cancel(caller.id, orderId, changeId);
  }
}
