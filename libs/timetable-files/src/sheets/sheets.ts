import type { Table } from '../containers/table';
import type { Contents, ReadContext } from '../context';
import { quoted, UnusableFile } from '../findings';
import type { ColumnField, ReadOptions } from '../options';
import { classColumns, readFareTable } from './fare-table';
import { findHeader, headerScore } from './header';
import { Sheet } from './sheet';
import { readStationList } from './station-list';
import { readStopLists } from './stop-list';

const MAX_TITLES_QUOTED = 30;

type SheetKind = 'stop list' | 'station list' | 'fare table';

/** Of several ways to split one text, the one that gives the fullest header. */
export function underBestHeader(tables: readonly Table[], options: ReadOptions): Table[] {
  const scores = tables.map((table) => headerScore(findHeader(table, options)));
  return tables.filter((_, index) => index === scores.indexOf(Math.max(...scores)));
}

/** Reads each table as what its header shows it to be. */
export function readSheets(tables: readonly Table[], context: ReadContext): Contents {
  const sheets = tables.map((table) => {
    const sheet = new Sheet(table, findHeader(table, context.options), context);
    const kind = kindOf(sheet);
    return { sheet, kind, fault: faultOf(sheet, kind) };
  });
  if (sheets.every(({ fault }) => fault))
    throw new UnusableFile(sheets.map(({ fault }) => fault).join(' '));
  for (const { sheet, fault } of sheets) {
    if (fault && sheet.header.titles.length > 0) context.findings.note('unread-sheet', fault);
  }
  const all = (wanted: SheetKind): Sheet[] =>
    sheets.filter(({ kind, fault }) => kind === wanted && !fault).map(({ sheet }) => sheet);

  const { trains, stations } = readStopLists(all('stop list'), context);
  const listed = all('station list').flatMap(readStationList);
  const codes = new Set(listed.map(({ definition }) => definition.code));
  const fares = all('fare table').flatMap(readFareTable);
  return {
    trains,
    fares,
    stations: [...listed, ...stations.filter(({ definition }) => !codes.has(definition.code))],
  };
}

function kindOf(sheet: Sheet): SheetKind {
  const has = (...fields: ColumnField[]): boolean => fields.some((field) => sheet.has(field));
  const priced = has('price', 'class') || classColumns(sheet.header).length > 0;
  if (!has('station') && has('from', 'to') && priced) return 'fare table';
  if (has('code', 'city', 'timeZone') && !has('train', 'arrival', 'departure'))
    return 'station list';
  return 'stop list';
}

/** Why a sheet cannot be read as `kind`, if it cannot. */
function faultOf(sheet: Sheet, kind: SheetKind): string | undefined {
  const { file, header } = sheet;
  if (header.titles.length === 0) return `${file} is empty.`;
  const found = `Its header, on row ${header.row}, has ${header.titles.slice(0, MAX_TITLES_QUOTED).map(quoted).join(', ')}.`;
  const stated = Object.entries(sheet.context.options.columns ?? {});
  const unmatched = stated.filter(([field]) => !sheet.has(field as ColumnField));
  if (unmatched.length > 0) {
    return `${file} has no column for --columns ${unmatched.map((pair) => pair.join('=')).join(',')}. ${found}`;
  }
  const wide = !sheet.has('price') && classColumns(header).length > 0;
  const needs: Record<SheetKind, ColumnField[]> = {
    'stop list': ['train', 'station', 'arrival', 'departure'],
    'station list': ['station'],
    'fare table': wide ? ['from', 'to'] : ['from', 'to', 'class', 'price'],
  };
  const missing = needs[kind].filter((field) => !sheet.has(field));
  if (missing.length === 0) return undefined;
  const lacks = missing.map((field) =>
    field === 'arrival' || field === 'departure' ? `${field} times` : `${field} column`,
  );
  const flag = missing.map((field) => `${field}=HEADER`).join(',');
  return `${file} has no ${lacks.join(', no ')}, which a ${kind} needs. ${found} If they are there under other names, pass --columns ${flag}.`;
}
