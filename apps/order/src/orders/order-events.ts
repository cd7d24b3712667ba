import { type DomainEvent, ORDERS_TOPIC } from '@railseat/contracts';
import type { Refund } from '../payments/payment.entity';
import { type Order, totalOf } from './order';
import { refundViewOf, ticketsOf } from './order-view';

export type OrderEventType = `order.${'created' | 'paid' | 'cancelled' | 'expired' | 'disrupted'}`;

export function orderEvent(order: Order, type: OrderEventType, details?: object): DomainEvent {
  const { id, customerId, status, contents } = order;
  const { version, hold } = contents;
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
      total: totalOf(order),
      expiresAt: hold.expiresAt,
      tickets: ticketsOf(order),
      ...details,
    },
  };
}

export function refundEvent({ id, customerId }: Order, refund: Refund): DomainEvent {
  const type = 'refund.requested';
  const payload = { orderId: id, customerId, ...refundViewOf(refund) };
  return { id: `${refund.id}.${type}`, topic: ORDERS_TOPIC, key: id, type, payload };
}
