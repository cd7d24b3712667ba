import { MAX_CLASS_LENGTH, MAX_RUN_ID_LENGTH } from '@railseat/contracts';
import { IntegerField, ObjectField, TextField } from '@railseat/http';
import { MAX_STOPS } from '@railseat/seating';
import { TicketsRequest, WishRequest } from '../orders/order.requests';

export class ChangeRequest extends TicketsRequest {
  @TextField(MAX_RUN_ID_LENGTH)
  runId!: string;

  @IntegerField(0, MAX_STOPS - 1)
  fromStop!: number;

  @IntegerField(0, MAX_STOPS - 1)
  toStop!: number;

  @TextField(MAX_CLASS_LENGTH)
  class!: string;

  @ObjectField(WishRequest, { optional: true, description: 'For each of the passengers' })
  wish?: WishRequest;
}
