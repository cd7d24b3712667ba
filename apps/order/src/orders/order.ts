import {
  fareOf,
  type HoldView,
  type Money,
  type OrderView,
  type PassengerType,
} from '@railseat/contracts';
import type { Payment, Refund } from '../payments/payment.entity';

export type OrderStatus = OrderView['status'];

export interface Passenger {
  readonly name: string;
  readonly type: PassengerType;
  readonly documentHash: string;
  readonly maskedDocument: string;
}

/** The part of an order that no query looks into, stored as JSON. */
export interface OrderContents {
  version: number;
  readonly passengers: readonly Passenger[];
  /** The latest view of its first hold, then of each change. Their allocations are the tickets. */
  readonly holds: [HoldView, ...HoldView[]];
  /** Holds to cancel. Set before `ticket` is asked, so that the sweep can finish the job. */
  cancelling?: string[];
}

export interface Order {
  /** Its row's key, once it has been read from MySQL. */
  readonly seq?: number;
  readonly id: string;
  readonly customerId: string;
  status: OrderStatus;
  readonly contents: OrderContents;
  readonly payments: Payment[];
  readonly refunds: Refund[];
}

export function holdOf({ contents }: Order, holdId: string): HoldView | undefined {
  return contents.holds.find((hold) => hold.id === holdId);
}

/** What must be paid to confirm a hold. */
export function priceOf({ allocations, change, currency }: HoldView): Money {
  return { amount: change ? Math.max(0, change.balance) : fareOf(allocations), currency };
}

/** The hold that a payment is for. */
export function holdIdOf(payment: Payment): string {
  return payment.changeId ?? payment.orderId;
}

/** How much of a payment has not been refunded. */
export function keptOf({ refunds }: Order, payment: Payment): number {
  return refunds.reduce(
    (kept, refund) => kept - (refund.paymentId === payment.id ? refund.amount : 0),
    payment.amount,
  );
}
