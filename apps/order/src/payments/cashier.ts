import { Injectable } from '@nestjs/common';
import {
  isRefusal,
  type OrderView,
  PAYMENT_REFUSALS,
  type RefundOutcome,
  type RefundView,
  type Refusal,
  refuse,
} from '@railseat/contracts';
import type { Idempotent } from '@railseat/http';
import { errorCodeOf } from '@railseat/mysql';
import { holdIdOf, holdOf, type Order, priceOf } from '../orders/order';
import { NO_SUCH_ORDER } from '../orders/order-desk';
import type { OrderEdit } from '../orders/order-edit';
import { isOrderId, orderIdOfRefund } from '../orders/order-id';
import { OrderStore } from '../orders/order-store';
import { refundViewOf, viewOf } from '../orders/order-view';
import { closedReason } from '../settlement/lifecycle';
import { Settler } from '../settlement/settler';
import type { Payment } from './payment.entity';
import type { PaymentRequest } from './payment.requests';

const REUSED_DETAIL = 'was first sent with another order or amount';
const PAYMENT_ID_REUSED = refuse('idempotency-key-reused', `paymentId ${REUSED_DETAIL}`, {
  errors: [{ pointer: '/paymentId', detail: REUSED_DETAIL }],
});

const NO_SUCH_REFUND = refuse('not-found', 'No such refund');

/** Takes payments. Each is recorded before anything else, and ends in tickets or in a refund. */
@Injectable()
export class Cashier {
  constructor(
    private readonly store: OrderStore,
    private readonly settler: Settler,
  ) {}

  async receive(
    orderId: string,
    request: PaymentRequest,
  ): Promise<Idempotent<OrderView> | Refusal> {
    if (!isOrderId(orderId)) return NO_SUCH_ORDER;
    const recorded = await this.store
      .edit(orderId, (edit) => record(edit, request))
      .catch((error: unknown) => {
        if (errorCodeOf(error) === 'ER_DUP_ENTRY') return PAYMENT_ID_REUSED;
        throw error;
      });
    if (!recorded) return NO_SUCH_ORDER;
    if (isRefusal(recorded)) return recorded;
    if (recorded.result === 'reused') return PAYMENT_ID_REUSED;
    const order = await this.settler.settle(recorded.order);
    return { body: answerTo(request.paymentId, order), replayed: recorded.result === 'repeat' };
  }

  /** Records how a refund ended. One that failed is still owed, so it may yet succeed. */
  async settleRefund(
    refundId: string,
    outcome: RefundOutcome,
  ): Promise<Idempotent<RefundView> | Refusal> {
    const orderId = orderIdOfRefund(refundId);
    if (!isOrderId(orderId)) return NO_SUCH_REFUND;
    const edited = await this.store.edit(orderId, (edit) => {
      const refund = edit.order.refunds.find(({ id }) => id === refundId);
      if (!refund) return NO_SUCH_REFUND;
      const replayed = refund.status === outcome;
      if (!replayed && refund.status === 'succeeded') {
        return refuse('refund-settled', 'A refund that has succeeded cannot fail');
      }
      if (!replayed) edit.settleRefund(refund, outcome);
      return { body: refundViewOf(refund), replayed };
    });
    return edited?.result ?? NO_SUCH_REFUND;
  }
}

function record(edit: OrderEdit, request: PaymentRequest): 'new' | 'repeat' | 'reused' {
  const { order } = edit;
  const { paymentId: id, changeId = null } = request;
  const { amount, currency } = request.amount;
  const earlier = order.payments.find((payment) => payment.id === id);
  if (earlier) {
    const isSame =
      earlier.amount === amount && earlier.currency === currency && earlier.changeId === changeId;
    return isSame ? 'repeat' : 'reused';
  }

  const receivedAt = new Date(edit.nowMs);
  const payment: Payment = {
    id,
    orderId: order.id,
    changeId,
    amount,
    currency,
    status: 'received',
    receivedAt,
  };
  edit.addPayment(payment);
  const hold = holdOf(order, holdIdOf(payment));
  if (hold?.status !== 'held') edit.returnPayment(payment, closedReason(hold));
  else if (amount !== priceOf(hold).amount || currency !== hold.currency)
    edit.returnPayment(payment, 'amount-mismatch');
  return 'new';
}

function answerTo(paymentId: string, order: Order): OrderView | Refusal {
  const status = order.payments.find((payment) => payment.id === paymentId)?.status;
  if (status === 'accepted') return viewOf(order);
  const refund = order.refunds.find((candidate) => candidate.paymentId === paymentId);
  const code = PAYMENT_REFUSALS.find((reason) => reason === refund?.reason);
  if (!refund || !code)
    throw new Error(`A payment of order ${order.id} is neither accepted nor refunded`);
  return refuse(code, 'The payment bought nothing, and a refund of it is recorded', {
    refundId: refund.id,
  });
}
