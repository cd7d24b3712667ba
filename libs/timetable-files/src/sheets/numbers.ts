import { quoted, UnusableValue } from '../findings';

const NOTHING = /^([-‐–—―−_/.…*]*|n\/?a|null|none|无)$/i;
const UNITS = /^(第|day ?|[¥$€£₹] ?)| ?(km|公里|千米|元|天|日|[¥$€£₹])$/gi;
const GROUPED = {
  point: /^-?(\d+|[1-9]\d{0,2}(,\d{2,3})*,\d{3})(\.\d+)?(e[-+]?\d+)?$/i,
  comma: /^-?(\d+|[1-9]\d{0,2}(\.\d{3})+)(,\d+)?(e[-+]?\d+)?$/i,
};

/** Whether a cell is one of the ways in which people write "no value". */
export const meansNothing = (text: string): boolean => NOTHING.test(text);

/** `mark` settles the numbers that can be read both ways, such as 1,234. */
export function parseNumber(
  cell: string,
  field: string,
  mark?: 'point' | 'comma',
): number | undefined {
  if (/^\d{1,15}$/.test(cell)) return Number(cell);
  const text = cell
    .normalize('NFKC')
    .replace(UNITS, '')
    .replace(/[ '’](?=\d{3}\b)|^\+/g, '')
    .replace('−', '-');
  if (meansNothing(text)) return undefined;
  const point = GROUPED.point.test(text) ? Number(text.replaceAll(',', '')) : undefined;
  const comma = GROUPED.comma.test(text)
    ? Number(text.replaceAll('.', '').replace(',', '.'))
    : undefined;
  if (point !== undefined && comma !== undefined && point !== comma) {
    if (mark) return { point, comma }[mark];
    throw new UnusableValue(
      `${field} ${quoted(cell)} is ${point} with --decimal point and ${comma} with --decimal comma; pass one`,
    );
  }
  const value = point ?? comma;
  if (value === undefined || !Number.isFinite(value))
    throw new UnusableValue(`${field} ${quoted(cell)} is not a number`);
  return value;
}

export function parseYesNo(cell: string, field: string): boolean {
  if (/^(|true|yes|y|1|是|wahr|vrai)$/i.test(cell)) return true;
  if (/^(false|no|n|0|否|falsch|faux)$/i.test(cell)) return false;
  throw new UnusableValue(`${field} ${quoted(cell)} is neither TRUE nor FALSE`);
}
