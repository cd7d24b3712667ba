import type { Manifest, ManifestLine } from '@railseat/contracts';
import { unparse } from 'papaparse';

const COLUMNS = [
  'coach',
  'seat',
  'class',
  'from',
  'to',
  'name',
  'documentId',
  'type',
  'status',
  'atStop',
  'fromStop',
  'toStop',
  'orderId',
  'ticketId',
] satisfies (keyof ManifestLine)[];

/** What a spreadsheet may take for a formula, also after spaces and in full-width typing. */
const FORMULA_START = /^\s*[=+\-@＝＋－＠]/u;

/** Without this mark, Excel reads UTF-8 in the machine's own code page. */
const BYTE_ORDER_MARK = '\ufeff';

export function csvOf({ tickets }: Manifest): string {
  const lines = [COLUMNS, ...tickets.map((line) => COLUMNS.map((column) => line[column]))];
  return `${BYTE_ORDER_MARK}${unparse(lines, { quotes: true, escapeFormulae: FORMULA_START })}\r\n`;
}
