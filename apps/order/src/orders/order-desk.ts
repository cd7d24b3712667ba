import { Injectable } from '@nestjs/common';
import { type OrderList, type OrderView, type Refusal, refuse } from '@railseat/contracts';
import { Database } from '@railseat/mysql';
import { closedReason } from '../settlement/lifecycle';
import { Settler } from '../settlement/settler';
import { isOrderId } from './order-id';
import { ABANDONED, readCustomerPage } from './order-rows';
import { OrderStore } from './order-store';
import { viewOf } from './order-view';
import type { PageQuery } from './order.requests';

/** Also the answer for another customer's order, whose existence is not given away. */
export const NO_SUCH_ORDER = refuse('not-found', 'No such order');

/** What a customer can do with their own orders. */
@Injectable()
export class OrderDesk {
  constructor(
    private readonly store: OrderStore,
    private readonly settler: Settler,
    private readonly database: Database,
  ) {}

  async show(customerId: string, id: string): Promise<OrderView | Refusal> {
    const order = isOrderId(id) ? await this.store.find(id) : undefined;
    return order !== ABANDONED && order?.customerId === customerId ? viewOf(order) : NO_SUCH_ORDER;
  }

  async list(customerId: string, { cursor, limit }: PageQuery): Promise<OrderList> {
    const beforeSeq = cursor ? Number(cursor) : Number.MAX_SAFE_INTEGER;
    const { orders, lastSeq } = await this.database.snapshot((session) =>
      readCustomerPage(session, customerId, beforeSeq, limit),
    );
    return { orders: orders.map(viewOf), nextCursor: lastSeq?.toString() ?? null };
  }

  async cancel(customerId: string, id: string): Promise<OrderView | Refusal> {
    if (!isOrderId(id)) return NO_SUCH_ORDER;
    const edited = await this.store.edit(id, (edit) => {
      const { order } = edit;
      if (order.customerId !== customerId || order.status !== 'pending') return;
      order.contents.cancelRequested = true;
      edit.changed = true;
    });
    if (edited?.order.customerId !== customerId) return NO_SUCH_ORDER;
    const order = await this.settler.settle(edited.order);
    if (order.status === 'cancelled') return viewOf(order);
    return refuse(closedReason(order), `The order is ${order.status}`);
  }
}
