import type { AuditDifference, HoldView } from '@railseat/contracts';
import { type Order, totalOf } from '../orders/order';
import { STATUS_BY_HOLD } from '../settlement/lifecycle';

export type Finding = Omit<AuditDifference, 'repaired'>;

export function checkAgainstHold(order: Order, hold: HoldView | undefined): Finding[] {
  const subject = order.id;
  const isLive = order.status === 'pending' || order.status === 'paid';
  if (!hold) {
    return isLive ? [{ kind: 'order-without-hold', subject, detail: `It is ${order.status}` }] : [];
  }
  const kind = 'order-differs-from-hold';
  if (STATUS_BY_HOLD[hold.status] !== order.status) {
    return [{ kind, subject, detail: `It is ${order.status}, but its hold is ${hold.status}` }];
  }
  const sameSeats = seatsOf(hold) === seatsOf(order.contents.hold);
  return sameSeats ? [] : [{ kind, subject, detail: "Its tickets are not its hold's seats" }];
}

/** Every payment must have bought the tickets, or have been refunded whole. */
export function checkMoney(order: Order): Finding[] {
  const faults: string[] = [];
  let kept = 0;
  for (const { id, amount, status } of order.payments) {
    const refunded = order.refunds.reduce(
      (sum, refund) => sum + (refund.paymentId === id ? refund.amount : 0),
      0,
    );
    if (status === 'accepted') kept += amount - refunded;
    else if (status === 'refused' ? refunded !== amount : order.status !== 'pending') {
      faults.push(`Payment ${id} bought nothing, and ${refunded} of its ${amount} is refunded`);
    }
  }
  const earned = order.status === 'paid' ? totalOf(order).amount : 0;
  if (kept !== earned)
    faults.push(`It is ${order.status} and has earned ${earned}, but ${kept} was kept`);
  return faults.map((detail) => ({ kind: 'money', subject: order.id, detail }));
}

function seatsOf({ runId, allocations }: HoldView): string {
  return JSON.stringify(
    allocations.map((a) => [runId, a.fromStop, a.toStop, a.coach, a.seat, a.amount]),
  );
}
