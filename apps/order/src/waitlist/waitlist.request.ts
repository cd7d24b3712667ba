import { MAX_ALTERNATIVES, MAX_CLASS_LENGTH, MAX_RUN_ID_LENGTH } from '@railseat/contracts';
import { InstantField, IntegerField, ListField, TextField } from '@railseat/http';
import { MAX_STOPS } from '@railseat/seating';
import { JourneyRequest } from '../orders/order.requests';

/** What it leaves out is as in the entry itself. */
export class AlternativeRequest {
  @TextField(MAX_RUN_ID_LENGTH, { optional: true })
  runId?: string;

  @IntegerField(0, MAX_STOPS - 1, { optional: true })
  fromStop?: number;

  @IntegerField(0, MAX_STOPS - 1, { optional: true })
  toStop?: number;

  @TextField(MAX_CLASS_LENGTH, { optional: true, description: 'For all passengers' })
  class?: string;
}

export class WaitlistRequest extends JourneyRequest {
  @ListField(AlternativeRequest, MAX_ALTERNATIVES, { optional: true })
  alternatives?: AlternativeRequest[];

  @InstantField({ optional: true, description: 'By default, and at the latest, when sale closes' })
  deadline?: string;
}
