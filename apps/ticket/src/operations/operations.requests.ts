import { MAX_CLASS_LENGTH, MAX_RUN_ID_LENGTH } from '@railseat/contracts';
import {
  ChoiceField,
  DateField,
  FlagField,
  InstantField,
  IntegerField,
  PatternField,
  TextField,
  TextListField,
} from '@railseat/http';
import { MAX_SEATS, MAX_STOPS } from '@railseat/seating';
import {
  MAX_COACH_NUMBER_LENGTH,
  MAX_LABEL_LENGTH,
  MAX_STATION_TEXT_LENGTH,
  MAX_TRAIN_NUMBER_LENGTH,
} from '@railseat/timetable';

const MAX_REASON_LENGTH = 200;
const MAX_SEAT_NAME_LENGTH = 16;
const MAX_NAMED_SEATS = 500;
const MAX_MINUTES_BEFORE_DEPARTURE = 366 * 24 * 60;
const MAX_PAGE_SIZE = 500;
const WHEN_SOLD = ['refuse', 'keep', 'move'] as const;

const optional = (description?: string): { optional: true; description?: string } => ({
  optional: true,
  description,
});
const RunIdField = (): PropertyDecorator =>
  PatternField(new RegExp(`^[\\w-]{1,${MAX_RUN_ID_LENGTH}}$`), "a run's id", optional());
const StopField = (): PropertyDecorator => IntegerField(0, MAX_STOPS - 1, optional());
const StationField = (): PropertyDecorator =>
  TextField(MAX_STATION_TEXT_LENGTH, optional("A code or a name, instead of the stop's index"));
const RefundField = (): PropertyDecorator =>
  FlagField(optional('Goes ahead even if some passengers no longer fit, and refunds them in full'));

/** One run, or a train's runs from one service date to another. */
export class RunsRequest {
  @RunIdField()
  runId?: string;

  @TextField(MAX_TRAIN_NUMBER_LENGTH, optional('A number or an alias, instead of `runId`'))
  train?: string;

  @DateField(optional('The first service date'))
  fromDate?: string;

  @DateField(optional('The last. The default is `fromDate`'))
  toDate?: string;
}

export class ActionRequest extends RunsRequest {
  @TextField(MAX_REASON_LENGTH, optional('Is recorded, and is passed on to disrupted orders'))
  reason?: string;
}

export class StretchRequest extends ActionRequest {
  @StopField()
  fromStop?: number;

  @StationField()
  fromStation?: string;

  @StopField()
  toStop?: number;

  @StationField()
  toStation?: string;
}

export class SeatsRequest extends StretchRequest {
  @TextField(MAX_COACH_NUMBER_LENGTH)
  coach!: string;

  @TextListField(MAX_SEAT_NAME_LENGTH, MAX_NAMED_SEATS, optional('The default is the whole coach'))
  seats?: string[];
}

export class BlockRequest extends SeatsRequest {
  @ChoiceField(WHEN_SOLD, optional('What to do about tickets on them. The default is refuse'))
  whenSold?: (typeof WHEN_SOLD)[number];

  @RefundField()
  refundUnseated?: boolean;
}

export class SaleRequest extends ActionRequest {
  @StopField()
  stop?: number;

  @StationField()
  station?: string;
}

export class QuotaRequest extends StretchRequest {
  @TextField(MAX_LABEL_LENGTH, { description: 'Replaces the quota that has this name' })
  name!: string;

  @TextField(MAX_CLASS_LENGTH)
  class!: string;

  @IntegerField(1, MAX_SEATS)
  seats!: number;

  @IntegerField(1, MAX_STOPS - 1, optional('The fewest legs that a journey may have'))
  minLegs?: number;

  @InstantField(optional('When its seats are shared'))
  until?: string;

  @IntegerField(0, MAX_MINUTES_BEFORE_DEPARTURE, optional('Instead of `until`'))
  untilMinutesBeforeDeparture?: number;
}

export class EndQuotaRequest extends ActionRequest {
  @TextField(MAX_LABEL_LENGTH)
  name!: string;
}

export class SwapRequest extends ActionRequest {
  @TextField(MAX_LABEL_LENGTH, { description: 'The name of a built-in or a stored consist' })
  consist!: string;

  @RefundField()
  refundUnseated?: boolean;
}

export class ActionQuery {
  @RunIdField()
  runId?: string;

  @TextField(MAX_TRAIN_NUMBER_LENGTH, optional())
  train?: string;

  @IntegerField(1, MAX_PAGE_SIZE, optional())
  limit: number = 50;

  @PatternField(/^\d{1,15}$/, "the last page's nextCursor", optional())
  cursor?: string;
}
