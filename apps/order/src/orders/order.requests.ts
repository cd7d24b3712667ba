import { MAX_CLASS_LENGTH, MAX_PASSENGERS, MAX_RUN_ID_LENGTH } from '@railseat/contracts';
import { IntegerField, ListField, PatternField, TextField } from '@railseat/http';
import { MAX_STOPS } from '@railseat/seating';

const MAX_NAME_LENGTH = 100;
const MAX_DOCUMENT_LENGTH = 64;
const MAX_PAGE_SIZE = 100;

export class PassengerRequest {
  @TextField(MAX_NAME_LENGTH)
  name!: string;

  @TextField(MAX_DOCUMENT_LENGTH, { description: 'Kept only as a keyed hash and a masked form' })
  documentId!: string;

  @TextField(MAX_CLASS_LENGTH)
  class!: string;
}

export class OrderRequest {
  @TextField(MAX_RUN_ID_LENGTH)
  runId!: string;

  @IntegerField(0, MAX_STOPS - 1)
  fromStop!: number;

  @IntegerField(0, MAX_STOPS - 1)
  toStop!: number;

  @ListField(PassengerRequest, MAX_PASSENGERS)
  passengers!: PassengerRequest[];
}

export class PageQuery {
  @IntegerField(1, MAX_PAGE_SIZE, { optional: true })
  limit: number = 20;

  @PatternField(/^\d{1,15}$/, "the last page's nextCursor", { optional: true })
  cursor?: string;
}
