import { Body, Controller, HttpCode, Param, Post, Res } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import {
  type OrderView,
  orderViewSchema,
  type RefundView,
  refundViewSchema,
  type Refusal,
} from '@railseat/contracts';
import { Access, Answers, markingReplay } from '@railseat/http';
import type { FastifyReply } from 'fastify';
import { Cashier } from './cashier';
import { PaymentRequest, SettlementRequest } from './payment.requests';

@ApiTags('payments')
@Controller('v1')
export class PaymentsController {
  constructor(private readonly cashier: Cashier) {}

  @Post('orders/:id/payments')
  @HttpCode(200)
  @Access('payments')
  @Answers('Record a payment that has been captured', orderViewSchema)
  async pay(
    @Param('id') orderId: string,
    @Body() request: PaymentRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<OrderView | Refusal> {
    return markingReplay(reply, await this.cashier.receive(orderId, request));
  }

  @Post('refunds/:refundId/settlement')
  @HttpCode(200)
  @Access('payments')
  @Answers('Record whether a refund reached the customer', refundViewSchema)
  async settleRefund(
    @Param('refundId') refundId: string,
    @Body() { outcome }: SettlementRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<RefundView | Refusal> {
    return markingReplay(reply, await this.cashier.settleRefund(refundId, outcome));
  }
}
