import type { HoldDecision, HoldStatus, HoldView } from '@railseat/contracts';
import type { Order, OrderStatus } from '../orders/order';
import type { OrderEdit } from '../orders/order-edit';
import type { Payment } from '../payments/payment.entity';

/** An order's status follows its hold's, which `ticket` alone decides. */
export const STATUS_BY_HOLD = {
  held: 'pending',
  confirmed: 'paid',
  cancelled: 'cancelled',
  expired: 'expired',
} as const satisfies Record<HoldStatus, OrderStatus>;

/** How long the request that began a step has to finish it, before the sweep steps in. */
const STEP_GRACE_MS = 1000;

function undecidedPayments({ payments }: Order): Payment[] {
  return payments.filter((payment) => payment.status === 'received');
}

/** What `ticket` must be asked for the order to move on, if anything. */
export function nextDecision(order: Order, nowMs: number): HoldDecision | undefined {
  if (order.status !== 'pending') return undefined;
  const { hold, cancelRequested } = order.contents;
  const ref = { id: hold.id, runId: hold.runId };
  const [payment] = undecidedPayments(order);
  if (payment) return { ...ref, action: 'confirm', paymentId: payment.id };
  if (cancelRequested) return { ...ref, action: 'cancel' };
  return nowMs >= Date.parse(hold.expiresAt) ? { ...ref, action: 'expire' } : undefined;
}

/** When the sweep must next look at the order, if ever. */
export function dueAtMs(order: Order, nowMs: number): number | undefined {
  if (order.status !== 'pending') return undefined;
  const expiresAtMs = Date.parse(order.contents.hold.expiresAt);
  return nextDecision(order, nowMs) ? Math.min(expiresAtMs, nowMs + STEP_GRACE_MS) : expiresAtMs;
}

/** Brings an order up to a view of its hold. A view that is not newer changes nothing. */
export function followHold(edit: OrderEdit, view: HoldView): void {
  const { order } = edit;
  const known = order.contents.hold;
  if (view.version <= known.version) return;
  order.contents.hold = keepingItineraries(view, known);

  if (view.disruption && view.disruption.count > (known.disruption?.count ?? 0)) {
    edit.announce('order.disrupted', { reason: view.disruption.reason });
  } else if (view.status === known.status) {
    edit.revise();
  }
  const status = STATUS_BY_HOLD[view.status];
  if (status === order.status || status === 'pending') return;
  order.status = status;
  delete order.contents.cancelRequested;
  const winner = undecidedPayments(order).find((payment) => payment.id === view.paymentId);
  if (winner) edit.acceptPayment(winner);
  edit.announce(`order.${status}`);
  for (const loser of undecidedPayments(order)) edit.returnPayment(loser, closedReason(order));
}

/** For an order whose hold `ticket` does not have, as after its database was restored alone. */
export function followLostHold(edit: OrderEdit): void {
  const { hold } = edit.order.contents;
  if (hold.status !== 'held') return;
  followHold(edit, { ...hold, status: 'expired', version: hold.version + 1 });
}

/** Why an order that is no longer pending can be neither paid nor cancelled. */
export function closedReason({ status }: Order): 'already-paid' | 'order-closed' {
  return status === 'paid' ? 'already-paid' : 'order-closed';
}

/** A ticket goes on showing its stations and times after its run has left the timetable. */
function keepingItineraries(view: HoldView, known: HoldView): HoldView {
  const allocations = view.allocations.map((allocation, index) =>
    allocation.itinerary
      ? allocation
      : { ...allocation, itinerary: known.allocations[index]?.itinerary },
  );
  return { ...view, allocations };
}
