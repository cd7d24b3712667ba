import { type DomainEvent, ORDERS_TOPIC } from '@railseat/contracts';
import type { Refund } from '../payments/payment.entity';
import { type Order, priceOf } from './order';
import { anonymousViewOf, refundViewOf } from './order-view';
import { ticketsOf } from './tickets';

export type OrderEventType =
  | `order.${'created' | 'paid' | 'cancelled' | 'expired' | 'changed' | 'disrupted'}`
  | 'waitlist.fulfilled';

export function orderEvent(order: Order, type: OrderEventType, details?: object): DomainEvent {
  const { id, customerId, status, contents } = order;
  const { version, holds } = contents;
  return {
    id: `${id}.${version}.${type}`,
    topic: ORDERS_TOPIC,
    key: id,
    type,
    payload: {
      orderId: id,
      customerId,
      version,
      status,
      total: priceOf(holds[0]),
      expiresAt: holds[0].expiresAt,
      tickets: ticketsOf(holds).map(anonymousViewOf),
      ...details,
    },
  };
}

export function creationEvents(order: Order): DomainEvent[] {
  const created = orderEvent(order, 'order.created');
  if (order.contents.holds[0].kind !== 'waitlist') return [created];
  return [created, orderEvent(order, 'waitlist.fulfilled', { entryId: order.id })];
}

export function refundEvent({ id, customerId }: Order, refund: Refund): DomainEvent {
  const type = `refund.${refund.status}`;
  const payload = { orderId: id, customerId, ...refundViewOf(refund) };
  return { id: `${refund.id}.${type}`, topic: ORDERS_TOPIC, key: id, type, payload };
}
