import { Injectable } from '@nestjs/common';
import {
  isRefusal,
  type OrderList,
  type OrderView,
  type Refusal,
  refuse,
} from '@railseat/contracts';
import { Database } from '@railseat/mysql';
import { closedReason } from '../settlement/lifecycle';
import { Settler } from '../settlement/settler';
import { holdOf, type Order } from './order';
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

  async owned(customerId: string, id: string): Promise<Order | Refusal> {
    const order = isOrderId(id) ? await this.store.find(id) : undefined;
    return order !== ABANDONED && order?.customerId === customerId ? order : NO_SUCH_ORDER;
  }

  async show(customerId: string, id: string): Promise<OrderView | Refusal> {
    const order = await this.owned(customerId, id);
    return isRefusal(order) ? order : viewOf(order);
  }

  async list(customerId: string, { cursor, limit }: PageQuery): Promise<OrderList> {
    const beforeSeq = cursor ? Number(cursor) : Number.MAX_SAFE_INTEGER;
    const { orders, lastSeq } = await this.database.snapshot((session) =>
      readCustomerPage(session, customerId, beforeSeq, limit),
    );
    return { orders: orders.map(viewOf), nextCursor: lastSeq?.toString() ?? null };
  }

  async cancel(customerId: string, id: string): Promise<OrderView | Refusal> {
    const order = await this.cancelHold(customerId, id, id);
    return isRefusal(order) ? order : viewOf(order);
  }

  /** Cancels the order's first hold, and so the order, or the hold of one of its changes. */
  async cancelHold(customerId: string, id: string, holdId: string): Promise<Order | Refusal> {
    if (!isOrderId(id)) return NO_SUCH_ORDER;
    const edited = await this.store.edit(id, (edit) => {
      const { order } = edit;
      if (order.customerId !== customerId || holdOf(order, holdId)?.status !== 'held') return;
      order.contents.cancelling = [...new Set(order.contents.cancelling).add(holdId)];
      edit.changed = true;
    });
    if (edited?.order.customerId !== customerId) return NO_SUCH_ORDER;
    const order = await this.settler.settle(edited.order);
    const hold = holdOf(order, holdId);
    if (!hold) return refuse('not-found', 'No such change');
    return hold.status === 'cancelled'
      ? order
      : refuse(closedReason(hold), 'It is too late to cancel');
  }
}
