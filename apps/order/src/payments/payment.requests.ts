import { REFUND_OUTCOMES, type RefundOutcome } from '@railseat/contracts';
import { ChoiceField, ObjectField, TextField } from '@railseat/http';
import { MAX_ID_LENGTH, MoneyRequest } from '../orders/order.requests';

const MAX_PAYMENT_ID_LENGTH = 128;

export class PaymentRequest {
  @TextField(MAX_PAYMENT_ID_LENGTH, {
    description: 'Unique among all payments; the idempotency key',
  })
  paymentId!: string;

  @ObjectField(MoneyRequest)
  amount!: MoneyRequest;

  @TextField(MAX_ID_LENGTH, { optional: true, description: 'When it pays for a change' })
  changeId?: string;
}

export class SettlementRequest {
  @ChoiceField(REFUND_OUTCOMES)
  outcome!: RefundOutcome;
}
