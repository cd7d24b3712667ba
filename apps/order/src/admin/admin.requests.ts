import { ChoiceField, IntegerField, TextField } from '@railseat/http';
import { MAX_STOPS } from '@railseat/seating';
import { MAX_DOCUMENT_LENGTH, PageQuery } from '../orders/order.requests';

const FORMATS = ['json', 'csv'] as const;

export class ManifestQuery {
  @IntegerField(0, MAX_STOPS - 1, {
    optional: true,
    description: 'Only those who board, alight or are on the train at this stop',
  })
  stop?: number;

  @ChoiceField(FORMATS, { optional: true })
  format?: (typeof FORMATS)[number];
}

/** A body, since a URL ends up in logs. */
export class LookUpRequest extends PageQuery {
  @TextField(MAX_DOCUMENT_LENGTH)
  documentId!: string;
}
