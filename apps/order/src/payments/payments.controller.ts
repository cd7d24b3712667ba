import { Body, Controller, HttpCode, Param, Post, Res } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { type OrderView, orderViewSchema, type Refusal } from '@railseat/contracts';
import { Access, Answers, markingReplay } from '@railseat/http';
import type { FastifyReply } from 'fastify';
import { Cashier } from './cashier';
import { PaymentRequest } from './payment.requests';

@ApiTags('payments')
@Controller('v1/orders/:id/payments')
export class PaymentsController {
  constructor(private readonly cashier: Cashier) {}

  @Post()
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
}
