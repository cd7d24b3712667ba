import { strToU8, zipSync } from 'fflate';
import { type Reading, readOptionsSchema, readTimetableFile } from '@railseat/timetable-files';

type Query = Record<string, string | undefined>;

const FLAGS = { consist: 'CR400-8', currency: 'CNY', timeZone: 'Asia/Shanghai', rate: '0.46' };

const attempt = (content: string | Uint8Array, query: Query = {}) =>
  readTimetableFile(Buffer.from(content), readOptionsSchema.parse({ ...FLAGS, ...query }));

export async function read(content: string | Uint8Array, query?: Query): Promise<Reading> {
  const result = await attempt(content, query);
  if (result.refused) throw new Error(result.reason);
  return result;
}

export async function refusalOf(content: string | Uint8Array, query?: Query) {
  const result = await attempt(content, query);
  return result.refused ? result.reason : 'not refused';
}

export const trainsOf = ({ trains }: Reading) => trains.map(({ definition }) => definition);

export const variantsOf = (reading: Reading) =>
  trainsOf(reading).flatMap((train) => train.variants);

/** Each variant as `A -09:00, B 10:00-10:02, C 11:00-`. */
export const timesOf = (reading: Reading) =>
  variantsOf(reading).map(({ stops }) =>
    stops
      .map(({ station, arrival = '', departure = '' }) => `${station} ${arrival}-${departure}`)
      .join(', '),
  );

export const noteCounts = ({ notes }: Reading) =>
  Object.fromEntries(notes.map(({ code, count }) => [code, count]));

export const zip = (files: Record<string, string | undefined>) =>
  zipSync(
    Object.fromEntries(
      Object.entries(files).flatMap(([path, text]) =>
        text === undefined ? [] : [[path, strToU8(text)]],
      ),
    ),
  );

/** A cell is text, a number, or a number formatted as a time or a date. */
export type Cell = string | number | { time: number } | { date: number };

function cellXml(cell: Cell, address: string) {
  if (typeof cell === 'string')
    return `<c r="${address}" t="inlineStr"><is><t>${cell}</t></is></c>`;
  if (typeof cell === 'number') return `<c r="${address}"><v>${cell}</v></c>`;
  const [style, value] = 'time' in cell ? [1, cell.time] : [2, cell.date];
  return `<c r="${address}" s="${style}"><v>${value}</v></c>`;
}

/** A sheet is its rows, or the XML of its rows. One named `Hidden` is, and one named `Chart` is a chart. */
export function workbook(sheets: Record<string, Cell[][] | string>, date1904 = false) {
  const names = Object.keys(sheets);
  const relation = (id: string, type: string, target: string) =>
    `<Relationship Id="${id}" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/${type}" Target="${target}"/>`;
  const rowsXml = (rows: Cell[][]) =>
    rows
      .map(
        (cells, r) =>
          `<row r="${r + 1}">${cells.map((cell, c) => cellXml(cell, `${'ABCDEFGHIJ'[c]}${r + 1}`)).join('')}</row>`,
      )
      .join('');
  return zip({
    'xl/workbook.xml': `<workbook xmlns:r="r"><workbookPr date1904="${Number(date1904)}"/><sheets>${names
      .map(
        (name, i) =>
          `<sheet name="${name}" sheetId="${i + 1}" state="${name === 'Hidden' ? 'hidden' : 'visible'}" r:id="s${i}"/>`,
      )
      .join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${relation('y', 'styles', 'styles.xml')}${names
      .map((name, i) =>
        relation(
          `s${i}`,
          name === 'Chart' ? 'chartsheet' : 'worksheet',
          `worksheets/sheet${i}.xml`,
        ),
      )
      .join('')}</Relationships>`,
    'xl/styles.xml':
      '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="20"/><xf numFmtId="14"/></cellXfs></styleSheet>',
    ...Object.fromEntries(
      Object.values(sheets).map((rows, i) => [
        `xl/worksheets/sheet${i}.xml`,
        `<worksheet><sheetData>${typeof rows === 'string' ? rows : rowsXml(rows)}</sheetData></worksheet>`,
      ]),
    ),
  });
}
