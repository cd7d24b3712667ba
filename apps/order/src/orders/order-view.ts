import type {
  ChangeQuote,
  ChangeView,
  HoldStatus,
  HoldView,
  OrderView,
  RefundView,
  TicketView,
} from '@railseat/contracts';
import type { Refund } from '../payments/payment.entity';
import { type Order, type Passenger, priceOf } from './order';
import { type Ticket, ticketsOf } from './tickets';

const CHANGE_STATUS: Record<HoldStatus, ChangeView['status']> = {
  held: 'pending',
  confirmed: 'completed',
  cancelled: 'cancelled',
  expired: 'expired',
};

export function viewOf(order: Order): OrderView {
  const { version, holds, passengers } = order.contents;
  const [first, ...changes] = holds;
  const tickets = ticketsOf(holds);
  return {
    id: order.id,
    status: order.status,
    version,
    createdAt: first.createdAt,
    expiresAt: first.expiresAt,
    total: priceOf(first),
    tickets: tickets.map((ticket) => {
      const { name, maskedDocument, type } = passengers[ticket.allocation.passenger] as Passenger;
      return Object.assign(anonymousViewOf(ticket), {
        passenger: { name, documentId: maskedDocument, type },
      });
    }),
    payments: order.payments.map(({ id, amount, currency, status, changeId, receivedAt }) => ({
      paymentId: id,
      amount: { amount, currency },
      status,
      changeId: changeId ?? undefined,
      receivedAt: receivedAt.toISOString(),
    })),
    refunds: order.refunds.map(refundViewOf),
    changes: changes.map((hold) => changeViewOf(hold, tickets)),
  };
}

/** Without its passenger, as events carry it. */
export function anonymousViewOf({
  id,
  status,
  hold,
  allocation,
}: Ticket): Omit<TicketView, 'passenger'> {
  return {
    id,
    status,
    runId: hold.runId,
    fromStop: allocation.fromStop,
    toStop: allocation.toStop,
    class: allocation.class,
    coach: allocation.coach,
    seat: allocation.seat,
    berth: allocation.berth,
    price: { amount: allocation.amount, currency: hold.currency },
    wishMet: allocation.wishMet,
    train: allocation.itinerary?.train,
    from: allocation.itinerary?.from,
    to: allocation.itinerary?.to,
  };
}

export function refundViewOf(refund: Refund): RefundView {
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

export function quoteOf(hold: HoldView): ChangeQuote {
  const { currency, change: { fee = 0, balance = 0 } = {} } = hold;
  return {
    fee: { amount: fee, currency },
    amountDue: priceOf(hold),
    amountReturned: { amount: Math.max(0, -balance), currency },
  };
}

function changeViewOf(hold: HoldView, tickets: readonly Ticket[]): ChangeView {
  const { id: oldHoldId, passengers = [] } = hold.change?.replaces ?? {};
  const old = tickets.filter(
    (ticket) => ticket.hold.id === oldHoldId && passengers.includes(ticket.allocation.passenger),
  );
  return {
    changeId: hold.id,
    status: CHANGE_STATUS[hold.status],
    ...quoteOf(hold),
    expiresAt: hold.expiresAt,
    oldTicketIds: old.map(({ id }) => id),
    newTicketIds: tickets.filter((ticket) => ticket.hold === hold).map(({ id }) => id),
  };
}
