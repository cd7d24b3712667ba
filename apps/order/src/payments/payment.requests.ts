import { IntegerField, ObjectField, PatternField, TextField } from '@railseat/http';

const MAX_PAYMENT_ID_LENGTH = 128;

export class MoneyRequest {
  @IntegerField(0, Number.MAX_SAFE_INTEGER, { description: 'In minor units' })
  amount!: number;

  @PatternField(/^[A-Z]{3}$/, 'an ISO 4217 code, such as CNY')
  currency!: string;
}

export class PaymentRequest {
  @TextField(MAX_PAYMENT_ID_LENGTH, {
    description: 'Unique among all payments; the idempotency key',
  })
  paymentId!: string;

  @ObjectField(MoneyRequest)
  amount!: MoneyRequest;
}
