import { fareOf, type HoldStatus, type HoldView } from '@railseat/contracts';
import { holdOf } from '../orders/order';
import type { OrderEdit } from '../orders/order-edit';
import type { OrderEventType } from '../orders/order-events';
import { isRefunded, statusOf } from '../orders/tickets';
import { closedReason, undecidedPayments } from './lifecycle';

const EVENT_BY_STATUS = {
  confirmed: 'order.paid',
  cancelled: 'order.cancelled',
  expired: 'order.expired',
} as const satisfies Record<Exclude<HoldStatus, 'held'>, OrderEventType>;

/**
 * Brings an order up to a view of one of its holds. Events and money follow from how the view
 * differs from the last one, so a view that is not newer changes nothing and none can be missed.
 */
export function followHold(edit: OrderEdit, view: HoldView): void {
  const { order } = edit;
  const { holds } = order.contents;
  const known = holdOf(order, view.id);
  if (known && view.version <= known.version) return;
  holds[known ? holds.indexOf(known) : holds.length] = keepingItineraries(view, known);
  order.status = statusOf(holds);
  const { version } = order.contents;

  if (view.disruption && view.disruption.count > (known?.disruption?.count ?? 0)) {
    edit.announce('order.disrupted', { reason: view.disruption.reason });
  }
  if (view.status !== 'held' && (known?.status ?? 'held') === 'held')
    close(edit, view, view.status);
  payBackReturns(edit, view, known);
  if (order.contents.version === version) edit.revise();
}

/** For a hold that `ticket` does not have, as after its database was restored alone. */
export function followLostHold(edit: OrderEdit, holdId: string): void {
  const hold = holdOf(edit.order, holdId);
  if (hold?.status !== 'held') return;
  followHold(edit, { ...hold, status: 'expired', version: hold.version + 1 });
}

function close(edit: OrderEdit, hold: HoldView, status: keyof typeof EVENT_BY_STATUS): void {
  const { contents } = edit.order;
  const cancelling = contents.cancelling?.filter((id) => id !== hold.id);
  contents.cancelling = cancelling?.length ? cancelling : undefined;
  const winner = undecidedPayments(edit.order, hold).find(
    (payment) => payment.id === hold.paymentId,
  );
  if (winner) edit.acceptPayment(winner);

  if (!hold.change) {
    edit.announce(EVENT_BY_STATUS[status]);
  } else if (status === 'confirmed') {
    edit.announce('order.changed', { reason: 'change' });
    edit.payBack(-hold.change.balance, 'change');
  }
  for (const loser of undecidedPayments(edit.order, hold))
    edit.returnPayment(loser, closedReason(hold));
}

function payBackReturns(edit: OrderEdit, view: HoldView, known: HoldView | undefined): void {
  const fresh = view.allocations.filter(
    (allocation, index) => isRefunded(allocation) && !known?.allocations[index]?.returned,
  );
  for (const reason of ['refund', 'disruption'] as const) {
    const returned = fresh.filter((allocation) => allocation.returned?.reason === reason);
    if (returned.length === 0) continue;
    if (reason === 'refund') edit.announce('order.changed', { reason });
    const fees = returned.reduce((sum, allocation) => sum + (allocation.returned?.fee ?? 0), 0);
    edit.payBack(fareOf(returned) - fees, reason);
  }
}

/** A ticket goes on showing its stations and times after its run has left the timetable. */
function keepingItineraries(view: HoldView, known: HoldView | undefined): HoldView {
  const allocations = view.allocations.map((allocation, index) =>
    allocation.itinerary
      ? allocation
      : { ...allocation, itinerary: known?.allocations[index]?.itinerary },
  );
  return { ...view, allocations };
}
