import type { DomainEvent, RefundOutcome } from '@railseat/contracts';
import type { Payment, Refund } from '../payments/payment.entity';
import { keptOf, type Order } from './order';
import { orderEvent, type OrderEventType, refundEvent } from './order-events';

/** A locked order, and a record of what one transaction has done to it. */
export class OrderEdit {
  changed = false;
  readonly events: DomainEvent[] = [];
  readonly newPayments = new Set<Payment>();
  readonly changedPayments = new Set<Payment>();
  readonly changedRefunds = new Set<Refund>();

  constructor(
    readonly order: Order,
    readonly nowMs: number,
  ) {}

  /** Records a change that callers can see, under a new version. */
  revise(): void {
    this.order.contents.version++;
    this.changed = true;
  }

  announce(type: OrderEventType, details?: object): void {
    this.revise();
    this.events.push(orderEvent(this.order, type, details));
  }

  addPayment(payment: Payment): void {
    this.order.payments.push(payment);
    this.newPayments.add(payment);
    this.revise();
  }

  /** The caller announces what the payment bought. */
  acceptPayment(payment: Payment): void {
    this.closePayment(payment, 'accepted');
  }

  /** Refuses a payment and returns all of it. */
  returnPayment(payment: Payment, reason: Refund['reason']): void {
    this.closePayment(payment, 'refused');
    this.refund(payment, payment.amount, reason);
  }

  /** Pays an amount back, if it is above zero, out of the accepted payments, the latest first. */
  payBack(amount: number, reason: Refund['reason']): void {
    let owed = amount;
    for (const payment of this.order.payments.toReversed()) {
      const part = payment.status === 'accepted' ? Math.min(owed, keptOf(this.order, payment)) : 0;
      if (part <= 0) continue;
      this.refund(payment, part, reason);
      owed -= part;
    }
    if (owed > 0) throw new Error(`Order ${this.order.id} owes ${owed} more than it was paid`);
  }

  settleRefund(refund: Refund, outcome: RefundOutcome): void {
    refund.status = outcome;
    this.announceRefund(refund);
  }

  private refund(payment: Payment, amount: number, reason: Refund['reason']): void {
    const { order } = this;
    const refund: Refund = {
      id: `${order.id}-r${order.refunds.length + 1}`,
      orderId: order.id,
      paymentId: payment.id,
      amount,
      currency: payment.currency,
      reason,
      status: 'requested',
      requestedAt: new Date(this.nowMs),
    };
    order.refunds.push(refund);
    this.announceRefund(refund);
  }

  private announceRefund(refund: Refund): void {
    this.changedRefunds.add(refund);
    this.revise();
    this.events.push(refundEvent(this.order, refund));
  }

  private closePayment(payment: Payment, status: Payment['status']): void {
    payment.status = status;
    if (!this.newPayments.has(payment)) this.changedPayments.add(payment);
  }
}
