import { type Table, tidy } from '../containers/table';
import type { ReadContext } from '../context';
import type { ColumnField } from '../options';
import type { Header } from './header';
import { meansNothing, parseNumber } from './numbers';

export interface Row {
  readonly row: number;
  readonly cells: readonly string[];
}

/** A table whose header has been found. */
export class Sheet {
  readonly file: string;

  constructor(
    private readonly table: Table,
    readonly header: Header,
    readonly context: ReadContext,
  ) {
    this.file = table.file;
  }

  has(field: ColumnField): boolean {
    return field in this.header.columns;
  }

  text({ cells }: Row, column: ColumnField | number): string {
    const index = typeof column === 'number' ? column : this.header.columns[column];
    return index === undefined ? '' : tidy(cells[index] ?? '');
  }

  /** Blank too for a cell that says that it has no value, as with a dash. */
  value(row: Row, column: ColumnField): string {
    const text = this.text(row, column);
    return meansNothing(text) ? '' : text;
  }

  number(row: Row, column: ColumnField | number): number | undefined {
    const text = this.text(row, column);
    if (text === '') return undefined;
    const mark = this.context.options.decimal ?? (this.table.decimalPoint ? 'point' : undefined);
    return parseNumber(text, typeof column === 'number' ? 'price' : column, mark);
  }

  /** The rows below the header, less blank ones and the header's repeats on later pages. */
  rows(): Row[] {
    const { titles, row: headerRow } = this.header;
    const rows: Row[] = [];
    this.table.eachRow((cells, row) => {
      if (row <= headerRow || cells.every((cell) => cell.trim() === '')) return;
      if (!titles.every((title, index) => title === tidy(cells[index] ?? '')))
        rows.push({ row, cells });
    });
    return rows;
  }

  /** A cell beyond the last title means that a stray delimiter has shifted the row. */
  overflows({ cells }: Row): boolean {
    const width = this.header.titles.length;
    return cells.length > width && cells.slice(width).some((cell) => cell.trim() !== '');
  }

  noteUnreadColumns(read: readonly (ColumnField | number)[]): void {
    const { titles, columns } = this.header;
    const used = new Set(
      read.map((column) => (typeof column === 'number' ? column : columns[column])),
    );
    titles.forEach((title, index) => {
      if (title === '') return;
      if (!used.has(index)) this.context.findings.note('unread-column', `${title} #${index + 1}`);
      else if (titles.indexOf(title) !== titles.lastIndexOf(title)) {
        this.context.findings.note('repeated-header', `${title} is read from column #${index + 1}`);
      }
    });
  }
}

export const SHIFTED_ROW =
  'the row has more cells than the header; put quotes around a cell that holds the delimiter';
