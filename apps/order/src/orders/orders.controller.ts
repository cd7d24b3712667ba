import { Body, Controller, Get, HttpCode, Param, Post, Query, Res } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import {
  type OrderList,
  orderListSchema,
  type OrderView,
  orderViewSchema,
  type Refusal,
} from '@railseat/contracts';
import {
  Access,
  Answers,
  type Caller,
  CurrentCaller,
  IdempotencyKey,
  markingReplay,
} from '@railseat/http';
import type { FastifyReply } from 'fastify';
import { OrderDesk } from './order-desk';
import { OrderPlacer } from './order-placer';
import { OrderRequest, PageQuery } from './order.requests';

@ApiTags('orders')
@Controller('v1/orders')
export class OrdersController {
  constructor(
    private readonly placer: OrderPlacer,
    private readonly desk: OrderDesk,
  ) {}

  @Post()
  @Access('customer')
  @Answers('Order seats, all or none', orderViewSchema, 201)
  async place(
    @CurrentCaller() caller: Caller,
    @IdempotencyKey() key: string,
    @Body() request: OrderRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<OrderView | Refusal> {
    return markingReplay(reply, await this.placer.place(caller.id, key, request));
  }

  @Get()
  @Access('customer')
  @Answers("List the caller's orders, newest first", orderListSchema)
  list(@CurrentCaller() caller: Caller, @Query() page: PageQuery): Promise<OrderList> {
    return this.desk.list(caller.id, page);
  }

  @Get(':id')
  @Access('customer')
  @Answers('Show an order', orderViewSchema)
  show(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<OrderView | Refusal> {
    return this.desk.show(caller.id, id);
  }

  @Post(':id/cancel')
  @HttpCode(200)
  @Access('customer', { shedLast: true })
  @Answers('Cancel an unpaid order', orderViewSchema)
  cancel(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<OrderView | Refusal> {
    return this.desk.cancel(caller.id, id);
  }
}
