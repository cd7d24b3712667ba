import type { HoldDecision, HoldView } from '@railseat/contracts';
import { holdIdOf, type Order } from '../orders/order';
import type { Payment } from '../payments/payment.entity';

/** How long the request that began a step has to finish it, before the sweep steps in. */
const STEP_GRACE_MS = 1000;

export function undecidedPayments({ payments }: Order, hold: HoldView): Payment[] {
  return payments.filter(
    (payment) => payment.status === 'received' && holdIdOf(payment) === hold.id,
  );
}

/** What `ticket` must be asked for the order to move on. */
export function nextDecisions(order: Order, nowMs: number): HoldDecision[] {
  return openHolds(order).flatMap((hold): HoldDecision[] => {
    const ref = { id: hold.id, runId: hold.runId };
    const [payment] = undecidedPayments(order, hold);
    if (payment) return [{ ...ref, action: 'confirm', paymentId: payment.id }];
    if (order.contents.cancelling?.includes(hold.id)) return [{ ...ref, action: 'cancel' }];
    return nowMs >= Date.parse(hold.expiresAt) ? [{ ...ref, action: 'expire' }] : [];
  });
}

/** When the sweep must next look at the order, if ever. */
export function dueAtMs(order: Order, nowMs: number): number | undefined {
  const times = openHolds(order).map((hold) => Date.parse(hold.expiresAt));
  if (times.length === 0) return undefined;
  return Math.min(
    ...times,
    nextDecisions(order, nowMs).length > 0 ? nowMs + STEP_GRACE_MS : Infinity,
  );
}

/** Why a hold that is no longer held can be neither paid nor cancelled. */
export function closedReason(hold: HoldView | undefined): 'already-paid' | 'order-closed' {
  return hold?.status === 'confirmed' ? 'already-paid' : 'order-closed';
}

function openHolds({ contents }: Order): HoldView[] {
  return contents.holds.filter((hold) => hold.status === 'held');
}
