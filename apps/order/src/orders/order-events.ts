import { type DomainEvent, ORDERS_TOPIC } from '@railseat/contracts';
import { log } from '@railseat/runtime';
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
      requestId: holds[0].requestId,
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

export function refundEvent({ id, customerId, contents }: Order, refund: Refund): DomainEvent {
  const type = `refund.${refund.status}`;
  const payload = {
    orderId: id,
    customerId,
    requestId: contents.holds[0].requestId,
    ...refundViewOf(refund),
  };
  return { id: `${refund.id}.${type}`, topic: ORDERS_TOPIC, key: id, type, payload };
}

/** For events that are committed. */
export function logEvents(events: readonly DomainEvent[]): void {
  for (const { key: orderId, type, payload } of events) {
    log.info({ requestId: (payload as { requestId?: string }).requestId, orderId }, type);
  }
}
