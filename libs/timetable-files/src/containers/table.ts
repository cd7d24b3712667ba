import { parse } from 'papaparse';
import type { ReadContext } from '../context';
import { UnusableFile } from '../findings';
import { MAX_COLUMNS, MAX_ROWS } from '../limits';

const CHUNK_CHARACTERS = 1 << 20;
const ROWS_PER_PROGRESS = 25_000;

/** Rows of text, from a CSV file or a sheet. */
export interface Table {
  readonly file: string;
  /** Whether `1.234` is known to be a fraction, as it is not where commas may mark decimals. */
  readonly decimalPoint: boolean;
  /** Visits the first `limit` rows, blank ones too, numbered from 1. */
  eachRow(visit: (cells: readonly string[], row: number) => void, limit?: number): void;
}

const PLAIN = /^[!-~\u4e00-\u9fff]*$/;

/** One spelling for text that looks the same, so that one station does not become two. */
export function tidy(cell: string): string {
  if (PLAIN.test(cell)) return cell;
  return cell
    .normalize('NFC')
    .replace(/[\u200b\u00ad]/g, '')
    .replace(/[\s\0]+/g, ' ')
    .trim()
    .replace(/^"([^"]*)"$/, '$1');
}

/** `text` ends its lines with `\n` alone. */
export function csvTable(
  text: string,
  file: string,
  delimiter: string,
  context: ReadContext,
): Table {
  return {
    file,
    decimalPoint: delimiter === ',',
    eachRow(visit, limit) {
      let row = 0;
      parse<string[]>(text, {
        delimiter,
        newline: '\n',
        chunkSize: CHUNK_CHARACTERS,
        step({ data, errors }, parser) {
          row += 1;
          if (row > MAX_ROWS || data.length > MAX_COLUMNS) {
            throw new UnusableFile(
              `${file} is past the limit of ${MAX_ROWS} rows or ${MAX_COLUMNS} columns.`,
            );
          }
          if (errors.length > 0 && limit === undefined) {
            throw new UnusableFile(
              `${file}, row ${row}: a quotation mark is not closed. Inside a quoted cell, write it twice.`,
            );
          }
          visit(data, row);
          if (row === limit) parser.abort();
          if (row % ROWS_PER_PROGRESS === 0) context.onProgress({ file, rows: row });
        },
      });
      if (limit === undefined) context.onProgress({ file, rows: row });
    },
  };
}
