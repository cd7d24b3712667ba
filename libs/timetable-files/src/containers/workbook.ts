import { DAY_MS } from '@railseat/timetable';
import readWorkbook from 'read-excel-file/universal';
import { clockText } from '../clock';
import type { ReadContext } from '../context';
import { UnusableFile } from '../findings';
import { MAX_WORKBOOK_CELLS } from '../limits';
import { type Archive, unzipping } from './archive';
import type { Table } from './table';

/** A cell that holds only a time comes as a date just after its workbook's day zero. */
const DAY_ZERO_MS = [Date.UTC(1904, 0, 1), Date.UTC(1899, 11, 30)];
const FIRST_REAL_DATE_MS = Date.UTC(1905, 0, 1);

export async function workbookTables(
  bytes: Buffer,
  archive: Archive,
  { options, findings }: ReadContext,
): Promise<Table[]> {
  const { filename, sheet: wanted } = options;
  const parts = await archive.unpack((path) => /\.(xml|rels)$/i.test(path));
  if ([...parts.values()].reduce((sum, xml) => sum + cellsSpanned(xml), 0) > MAX_WORKBOOK_CELLS) {
    throw new UnusableFile(
      `${filename} spans more than ${MAX_WORKBOOK_CELLS} cells. Delete stray cells far from the table, or save it as CSV.`,
    );
  }
  const sheets = await unzipping(filename, () => readWorkbook(bytes));
  const hidden = hiddenSheets(parts.get('xl/workbook.xml'));
  const chosen = sheets.filter(({ sheet }, index) => {
    if (wanted !== undefined) return sheet === wanted;
    if (hidden[index]) findings.note('unread-sheet', `${sheet} is hidden; --sheet reads it`);
    return !hidden[index];
  });
  if (chosen.length === 0) {
    const names = sheets.map(({ sheet }) => sheet).join(', ');
    throw new UnusableFile(`--sheet must be one of the sheets of ${filename}: ${names}.`);
  }
  return chosen.map(({ sheet, data }) => ({
    file: sheets.length > 1 ? `${filename} [${sheet}]` : filename,
    decimalPoint: false,
    eachRow(visit, limit) {
      // A sheet that is only a chart comes without rows, whatever the reader's types say.
      const rows = Array.isArray(data) ? data : [];
      rows.slice(0, limit).forEach((cells, index) => visit(cells.map(cellText), index + 1));
    },
  }));
}

/** By position. What an admin cannot see, such as last year's timetable, must not go on sale. */
function hiddenSheets(workbookXml: Buffer | undefined): boolean[] {
  const tags = workbookXml?.toString('latin1').match(/<(?:\w+:)?sheet\s[^<>]*>/g) ?? [];
  return tags.map((tag) => /\sstate=["'](hidden|veryHidden)["']/.test(tag));
}

/** The reader fills in the rectangle up to the farthest value, however small the file is. */
function cellsSpanned(xml: Buffer): number {
  let rows = 0;
  let columns = 1;
  const addresses = /<(?:\w+:)?(?:c|row)\s[^<>]*?\br=["']([A-Z]*)(\d+)[^<>]*(?<!\/)>/g;
  for (const [, letters = '', row] of xml.toString('latin1').matchAll(addresses)) {
    let column = 0;
    for (const letter of letters) column = column * 26 + parseInt(letter, 36) - 9;
    columns = Math.max(columns, column);
    rows = Math.max(rows, Number(row));
  }
  return rows * columns;
}

/**
 * Fifteen digits are all that a spreadsheet shows; the rest is binary noise. A fourth decimal keeps
 * the number 1.234 apart from the text 1.234, which may mean 1234.
 */
function numberText(value: number): string {
  return String(Number(value.toPrecision(15))).replace(/\.\d{3}$/, '$&0');
}

function cellText(cell: string | number | boolean | Date | null): string {
  if (cell === null) return '';
  if (typeof cell === 'number') return numberText(cell);
  if (typeof cell !== 'object') return String(cell);
  const ms = Math.round(cell.getTime() / 1000) * 1000;
  const dayZeroMs = DAY_ZERO_MS.find((zero) => ms >= zero);
  if (dayZeroMs === undefined) return String(cell);
  if (ms < FIRST_REAL_DATE_MS) return clockText((ms - dayZeroMs) / 1000);
  const [date = '', time] = new Date(ms).toISOString().split(/[T.]/);
  return ms % DAY_MS === 0 ? date : `${date} ${time ?? ''}`;
}
