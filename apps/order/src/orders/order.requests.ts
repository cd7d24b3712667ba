import {
  MAX_CLASS_LENGTH,
  MAX_PASSENGERS,
  MAX_RUN_ID_LENGTH,
  PASSENGER_TYPES,
  type PassengerType,
} from '@railseat/contracts';
import {
  ChoiceField,
  FlagField,
  IntegerField,
  ListField,
  ObjectField,
  PatternField,
  TextField,
  TextListField,
} from '@railseat/http';
import {
  BERTH_LEVELS,
  type BerthLevel,
  MAX_STOPS,
  SEAT_POSITIONS,
  type SeatPosition,
  type Wish,
} from '@railseat/seating';

export const MAX_ID_LENGTH = 64;
const MAX_NAME_LENGTH = 100;
export const MAX_DOCUMENT_LENGTH = 64;
const MAX_SEAT_NAME_LENGTH = 16;
const MAX_TICKETS = 300;
const MAX_PAGE_SIZE = 100;

export class MoneyRequest {
  @IntegerField(0, Number.MAX_SAFE_INTEGER, { description: 'In minor units' })
  amount!: number;

  @PatternField(/^[A-Z]{3}$/, 'an ISO 4217 code, such as CNY')
  currency!: string;
}

export class WishRequest implements Wish {
  @TextField(1, { optional: true })
  letter?: string;

  @ChoiceField(SEAT_POSITIONS, { optional: true })
  position?: SeatPosition;

  @ChoiceField(BERTH_LEVELS, { optional: true })
  berth?: BerthLevel;

  @TextField(MAX_SEAT_NAME_LENGTH, { optional: true })
  coach?: string;

  @TextField(MAX_SEAT_NAME_LENGTH, {
    optional: true,
    description: 'As the seat map names it; needs `coach`',
  })
  seat?: string;

  @FlagField({ optional: true, description: 'Refuses the order rather than give another seat' })
  required?: boolean;

  /** So that a retry has the same fingerprint, in whatever order it sends the fields. */
  inFixedOrder(): Wish {
    const { letter, position, berth, coach, seat, required } = this;
    return { letter, position, berth, coach, seat, required };
  }
}

export class PassengerRequest {
  @TextField(MAX_NAME_LENGTH)
  name!: string;

  @TextField(MAX_DOCUMENT_LENGTH, { description: 'Kept only as a keyed hash and a masked form' })
  documentId!: string;

  @TextField(MAX_CLASS_LENGTH)
  class!: string;

  @ChoiceField(PASSENGER_TYPES, { optional: true, description: 'The default is adult' })
  type?: PassengerType;

  @ObjectField(WishRequest, { optional: true })
  wish?: WishRequest;
}

export class JourneyRequest {
  @TextField(MAX_RUN_ID_LENGTH)
  runId!: string;

  @IntegerField(0, MAX_STOPS - 1)
  fromStop!: number;

  @IntegerField(0, MAX_STOPS - 1)
  toStop!: number;

  @ListField(PassengerRequest, MAX_PASSENGERS)
  passengers!: PassengerRequest[];
}

export class OrderRequest extends JourneyRequest {
  @ObjectField(MoneyRequest, {
    optional: true,
    description: 'Refuses the order at any other total',
  })
  expectedTotal?: MoneyRequest;

  @FlagField({
    optional: true,
    description: 'Accepts changing seats on the way, if no seat is free for all of it',
  })
  allowSeatChanges?: boolean;
}

export class TicketsRequest {
  @TextListField(MAX_ID_LENGTH, MAX_TICKETS)
  ticketIds!: string[];
}

export class DryRunQuery {
  @FlagField({ optional: true, description: 'Only quotes, and needs no Idempotency-Key' })
  dryRun: boolean = false;
}

export class PageQuery {
  @IntegerField(1, MAX_PAGE_SIZE, { optional: true })
  limit: number = 20;

  @PatternField(/^\d{1,15}$/, "the last page's nextCursor", { optional: true })
  cursor?: string;
}
