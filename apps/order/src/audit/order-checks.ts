import type { AuditDifference, HoldView } from '@railseat/contracts';
import { holdIdOf, holdOf, keptOf, type Order } from '../orders/order';
import { statusOf, ticketsOf } from '../orders/tickets';

export type Finding = Omit<AuditDifference, 'repaired'>;

export function checkAgainstHolds(order: Order, holds: ReadonlyMap<string, HoldView>): Finding[] {
  const subject = order.id;
  const differs = (detail: string): Finding => ({
    kind: 'order-differs-from-hold',
    subject,
    detail,
  });
  const findings = order.contents.holds.flatMap((known): Finding | [] => {
    const hold = holds.get(known.id);
    if (!hold) {
      const isLive = known.status === 'held' || known.status === 'confirmed';
      return isLive
        ? { kind: 'order-without-hold', subject, detail: `Hold ${known.id} is missing` }
        : [];
    }
    if (hold.status !== known.status)
      return differs(`Hold ${hold.id} is ${hold.status}, not ${known.status}`);
    return seatsOf(hold) === seatsOf(known)
      ? []
      : differs(`Its tickets are not the seats of hold ${hold.id}`);
  });
  const status = statusOf(order.contents.holds);
  if (status !== order.status)
    findings.push(differs(`It is ${order.status}, but its tickets make it ${status}`));
  return findings;
}

/** What was kept of its payments must be the fares of its issued tickets, plus its fees. */
export function checkMoney(order: Order): Finding[] {
  const faults: string[] = [];
  let kept = 0;
  for (const payment of order.payments) {
    const { id, status } = payment;
    const isUndecided =
      status === 'received' && holdOf(order, holdIdOf(payment))?.status === 'held';
    const rest = keptOf(order, payment);
    if (status === 'accepted' && rest >= 0) kept += rest;
    else if (rest !== 0 && !isUndecided)
      faults.push(`Payment ${id} is ${status}, and ${rest} of it is left`);
  }
  const earned = earnedBy(order);
  if (kept !== earned) faults.push(`It has earned ${earned}, but ${kept} was kept`);
  return faults.map((detail) => ({ kind: 'money', subject: order.id, detail }));
}

function earnedBy({ contents: { holds } }: Order): number {
  const amounts = [
    ...ticketsOf(holds).map(({ status, allocation }) =>
      status === 'issued' ? allocation.amount : (allocation.returned?.fee ?? 0),
    ),
    ...holds.map(({ status, change }) => (status === 'confirmed' ? (change?.fee ?? 0) : 0)),
  ];
  return amounts.reduce((sum, amount) => sum + amount, 0);
}

function seatsOf({ runId, allocations }: HoldView): string {
  return JSON.stringify(
    allocations.map((a) => [
      runId,
      a.fromStop,
      a.toStop,
      a.coach,
      a.seat,
      a.amount,
      a.returned?.reason,
    ]),
  );
}
