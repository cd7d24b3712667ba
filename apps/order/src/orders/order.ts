import type { HoldView, Money, OrderView } from '@railseat/contracts';
import type { Payment, Refund } from '../payments/payment.entity';

export type OrderStatus = OrderView['status'];

export interface Passenger {
  readonly name: string;
  readonly documentHash: string;
  readonly maskedDocument: string;
}

/** The part of an order that no query looks into, stored as JSON. */
export interface OrderContents {
  version: number;
  readonly fingerprint: string;
  readonly passengers: readonly Passenger[];
  /** The latest view of the order's hold. Its allocations are the tickets. */
  hold: HoldView;
  /** Set before `ticket` is asked, so that the sweep can finish a cancellation that was cut off. */
  cancelRequested?: true;
}

export interface Order {
  readonly id: string;
  readonly customerId: string;
  status: OrderStatus;
  readonly contents: OrderContents;
  readonly payments: Payment[];
  readonly refunds: Refund[];
}

export function totalOf({ contents: { hold } }: Order): Money {
  const amount = hold.allocations.reduce((sum, allocation) => sum + allocation.amount, 0);
  return { amount, currency: hold.currency };
}
