import type { OrderView, TicketView } from '@railseat/contracts';
import type { Refund } from '../payments/payment.entity';
import { type Order, type OrderStatus, totalOf } from './order';

const TICKET_STATUS: Record<OrderStatus, TicketView['status']> = {
  pending: 'held',
  paid: 'issued',
  cancelled: 'void',
  expired: 'void',
};

export function viewOf(order: Order): OrderView {
  const { version, hold, passengers } = order.contents;
  const tickets = ticketsOf(order).map((ticket, index) => {
    const { name = '', maskedDocument = '' } =
      passengers[hold.allocations[index]?.passenger ?? 0] ?? {};
    return Object.assign(ticket, { passenger: { name, documentId: maskedDocument } });
  });
  return {
    id: order.id,
    status: order.status,
    version,
    createdAt: hold.createdAt,
    expiresAt: hold.expiresAt,
    total: totalOf(order),
    tickets,
    payments: order.payments.map(({ id, amount, currency, status, receivedAt }) => ({
      paymentId: id,
      amount: { amount, currency },
      status,
      receivedAt: receivedAt.toISOString(),
    })),
    refunds: order.refunds.map(refundViewOf),
  };
}

/** Without their passengers, as events carry them. */
export function ticketsOf({
  id,
  status,
  contents: { hold },
}: Order): Omit<TicketView, 'passenger'>[] {
  return hold.allocations.map((allocation, index) => ({
    id: `${id}-${index + 1}`,
    status: TICKET_STATUS[status],
    runId: hold.runId,
    fromStop: allocation.fromStop,
    toStop: allocation.toStop,
    class: allocation.class,
    coach: allocation.coach,
    seat: allocation.seat,
    berth: allocation.berth,
    price: { amount: allocation.amount, currency: hold.currency },
    train: allocation.itinerary?.train,
    from: allocation.itinerary?.from,
    to: allocation.itinerary?.to,
  }));
}

export function refundViewOf(refund: Refund): OrderView['refunds'][number] {
  const { id, paymentId, amount, currency, reason, status, requestedAt } = refund;
  return {
    refundId: id,
    paymentId,
    amount: { amount, currency },
    reason,
    status,
    requestedAt: requestedAt.toISOString(),
  };
}
