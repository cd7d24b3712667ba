import { Body, Controller, Get, HttpCode, Param, Post, Query, Res } from '@nestjs/common';
import { ApiHeader, ApiResponse, ApiTags } from '@nestjs/swagger';
import {
  type OrderList,
  orderListSchema,
  type OrderView,
  orderViewSchema,
  type QueuedOrderView,
  queuedOrderSchema,
  type Refusal,
} from '@railseat/contracts';
import {
  Access,
  Answers,
  type Caller,
  CurrentCaller,
  IdempotencyKey,
  markingReplay,
  openApiSchemaOf,
} from '@railseat/http';
import { REQUEST_ID_HEADER, requestIdOf } from '@railseat/runtime';
import type { FastifyReply } from 'fastify';
import { OrderQueue } from '../queue/order-queue';
import { OrderDesk } from './order-desk';
import { OrderPlacer } from './order-placer';
import { OrderRequest, PageQuery } from './order.requests';

const RESPOND_ASYNC = /(^|,)\s*respond-async\s*($|[,;])/i;

@ApiTags('orders')
@Controller('v1/orders')
export class OrdersController {
  constructor(
    private readonly placer: OrderPlacer,
    private readonly desk: OrderDesk,
    private readonly queue: OrderQueue,
  ) {}

  @Post()
  @Access('customer')
  @Answers('Order seats, all or none', orderViewSchema, 201)
  @ApiHeader({ name: 'Prefer', required: false, description: '`respond-async` queues the order' })
  @ApiResponse({ status: 202, description: 'Queued', schema: openApiSchemaOf(queuedOrderSchema) })
  async place(
    @CurrentCaller() caller: Caller,
    @IdempotencyKey() key: string,
    @Body() request: OrderRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<OrderView | QueuedOrderView | Refusal> {
    const requestId = requestIdOf(reply.request.headers[REQUEST_ID_HEADER]);
    void reply.header(REQUEST_ID_HEADER, requestId);
    const order = this.placer.prepare(caller.id, key, request, requestId);
    if (!RESPOND_ASYNC.test(String(reply.request.headers.prefer ?? ''))) {
      return markingReplay(reply, await this.placer.place(order));
    }
    const { direct, queued } = await this.queue.submit(order);
    if (direct) return markingReplay(reply, direct);
    const location = `/v1/orders/queued/${queued.body.id}`;
    void reply.code(202).headers({ location, 'preference-applied': 'respond-async' });
    return markingReplay(reply, queued);
  }

  @Get('queued/:id')
  @Access('customer')
  @Answers('Show what has become of a queued order', queuedOrderSchema)
  showQueued(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
  ): Promise<QueuedOrderView | Refusal> {
    return this.queue.show(caller.id, id);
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
