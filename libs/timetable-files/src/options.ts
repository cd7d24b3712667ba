import { isCurrency } from '@railseat/timetable';
import { IANAZone } from 'luxon';
import { z } from 'zod';

const MAX_OPTION_LENGTH = 2_000;

export const COLUMN_FIELDS = [
  ...['train', 'stop', 'station', 'arrival', 'departure', 'day', 'km', 'dates'],
  ...['weekdays', 'firstDate', 'lastDate', 'kind', 'consist', 'open', 'boarding', 'alighting'],
  ...['code', 'city', 'timeZone'],
  ...['from', 'to', 'class', 'berth', 'price', 'currency'],
] as const;
export type ColumnField = (typeof COLUMN_FIELDS)[number];

/** Gives `consist` to the trains whose number fits `pattern`, in which `*` is any text. */
export interface ConsistRule {
  readonly pattern: string;
  readonly consist: string;
}

const text = z.string().trim().min(1).max(MAX_OPTION_LENGTH);

/** `a=b,c=d` as pairs. An item without `=` has no key. */
function pairs(list: string): [string | undefined, string][] {
  return list.split(',').map((item) => {
    const at = item.indexOf('=');
    return [at < 0 ? undefined : item.slice(0, at).trim(), item.slice(at + 1).trim()];
  });
}

const consistRules = text
  .transform((list): ConsistRule[] =>
    pairs(list).map(([pattern = '*', consist]) => ({ pattern, consist })),
  )
  .refine(
    (rules) => rules.every(({ pattern, consist }) => pattern && consist),
    'must be a name, or rules such as G*=CR400-16,*=25G',
  );

const columns = text
  .transform(pairs)
  .refine(
    (list) => list.every(([field, header]) => header && COLUMN_FIELDS.some((f) => f === field)),
    `must be field=header pairs, with fields from: ${COLUMN_FIELDS.join(', ')}`,
  )
  .transform((list) => Object.fromEntries(list) as Partial<Record<ColumnField, string>>);

/** The options of an import, as a query string carries them. Unknown keys are dropped. */
export const readOptionsSchema = z.object({
  filename: text.default('upload').describe('What messages call the file.'),
  consist: consistRules
    .optional()
    .describe('A consist, or rules on the number such as `G*=CR400-16,*=25G`. The first fit wins.'),
  rate: text
    .transform(Number)
    .pipe(z.number('must be a number such as 0.46').positive().max(1e6))
    .optional()
    .describe('Major units per km, or per minute on a route without distances.'),
  currency: text.toUpperCase().refine(isCurrency, 'must be an ISO 4217 code').optional(),
  timeZone: text
    .refine((zone) => IANAZone.isValidZone(zone), 'must be an IANA zone such as Asia/Shanghai')
    .optional(),
  from: z.iso.date().optional().describe('The first service date.'),
  to: z.iso.date().optional().describe('The last service date.'),
  columns: columns.optional().describe('`field=header,…`, for headers that are not recognised.'),
  trainColumn: text.optional().describe('The GTFS column that holds the train number.'),
  distanceUnit: z
    .enum(['km', 'm', 'mi', 'ft'])
    .optional()
    .describe("The unit of a feed's `shape_dist_traveled`."),
  ignoreFares: z.stringbool().optional().describe("Leaves a feed's own fares unread."),
  number: text.optional().describe('The number of a lone JSON train that has none.'),
  keepIdentical: z
    .stringbool()
    .optional()
    .describe('Keeps trains apart that look like one train listed twice.'),
  sheet: text.optional().describe('The sheet of a workbook to read.'),
  encoding: text.optional().describe('The character set of a text file, such as `gbk`.'),
  dateOrder: z.enum(['dmy', 'mdy']).optional().describe('How to read a date such as 01/02/2027.'),
  decimal: z.enum(['point', 'comma']).optional().describe('How to read a number such as 1,234.'),
});

export type ReadOptions = z.output<typeof readOptionsSchema>;
