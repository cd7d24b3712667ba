import { type Table, tidy } from '../containers/table';
import { MAX_HEADER_ROW } from '../limits';
import { COLUMN_FIELDS, type ColumnField, type ReadOptions } from '../options';
import { HEADERS, wordKey } from './vocabulary';

/** A distance in another unit must not pass for kilometres. */
const OTHER_UNIT = /[([（]\s*(mi|miles?|m|英里|米)\s*[)\]）]/i;

export interface Header {
  readonly row: number;
  readonly titles: readonly string[];
  readonly columns: Readonly<Partial<Record<ColumnField, number>>>;
}

/** The row near the top that names the most fields. */
export function findHeader(table: Table, options: ReadOptions): Header {
  let best: Header = { row: 0, titles: [], columns: {} };
  table.eachRow((cells, row) => {
    const titles = cells.map(tidy);
    const header = { row, titles, columns: columnsOf(titles, options) };
    if (headerScore(header) > headerScore(best)) best = header;
  }, MAX_HEADER_ROW);
  return best;
}

/** Among rows that name no field, the widest is the one to quote back. */
export function headerScore({ columns, titles }: Header): number {
  const width = titles.filter(Boolean).length;
  return Object.keys(columns).length + width / (width + 1);
}

function columnsOf(titles: readonly string[], options: ReadOptions): Header['columns'] {
  const keys = titles.map((title) => (OTHER_UNIT.test(title) ? '' : wordKey(title)));
  const columns: Partial<Record<ColumnField, number>> = {};
  const taken = new Set<number>();

  const take = (field: ColumnField, fits: (index: number) => boolean): void => {
    if (field in columns) return;
    const matches = titles.flatMap((_, index) => (!taken.has(index) && fits(index) ? [index] : []));
    // Where a train's times and a stop's share a title, the stop's come after the station.
    const index = matches.find((match) => match > (columns.station ?? -1)) ?? matches.at(-1);
    if (index === undefined) return;
    columns[field] = index;
    taken.add(index);
  };

  const fields = new Set<ColumnField>(['station', ...COLUMN_FIELDS]);
  for (const field of fields) {
    const stated = options.columns?.[field];
    if (stated === undefined) continue;
    take(field, (index) => titles[index] === stated || `#${index + 1}` === stated);
    take(field, (index) => keys[index] !== '' && keys[index] === wordKey(stated));
  }
  for (const field of fields) {
    if (options.columns?.[field] !== undefined) continue;
    for (const name of HEADERS[field]) take(field, (index) => keys[index] === name);
  }
  // "Stop" is the stop's number beside a station column, and the station without one.
  if (
    columns.station === undefined &&
    columns.stop !== undefined &&
    keys[columns.stop] === 'stop'
  ) {
    const { stop, ...others } = columns;
    return { ...others, station: stop };
  }
  // 到站 is the arrival in a stop list, and the destination in a fare table.
  if (
    columns.station === undefined &&
    columns.arrival !== undefined &&
    keys[columns.arrival] === '到站'
  ) {
    const { arrival, ...others } = columns;
    return { to: arrival, ...others };
  }
  return columns;
}
