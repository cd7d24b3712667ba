import type { TariffDefinition } from '@railseat/timetable';
import type { ReadContext } from './context';
import { quoted, UnusableFile, UnusableValue } from './findings';

const WHEN_MISSING = {
  timeZone: 'time zone (pass --time-zone, such as Asia/Shanghai)',
  consist: 'rolling stock (pass --consist, such as CR400-8)',
  currency: 'currency (pass --currency, such as CNY)',
} as const;
type Needed = keyof typeof WHEN_MISSING;

/** Refuses a file that lacks any of `values`, and names all the flags that it needs at once. */
export function demand<T extends Partial<Record<Needed, unknown>>>(
  file: string,
  values: T,
): { [K in keyof T]: NonNullable<T[K]> } {
  const missing = (Object.keys(values) as Needed[]).filter((key) => values[key] === undefined);
  if (missing.length > 0) {
    throw new UnusableFile(
      `${file} gives no ${missing.map((key) => WHEN_MISSING[key]).join(', no ')}.`,
    );
  }
  return values as { [K in keyof T]: NonNullable<T[K]> };
}

/** Whether `number` fits `pattern`, in which `*` is any text. Linear, as a regular expression is not. */
function fits(number: string, pattern: string): boolean {
  const [head = '', ...pieces] = pattern.split('*');
  const tail = pieces.pop();
  if (tail === undefined) return number === head;
  let at = head.length;
  for (const piece of pieces) {
    const found = number.indexOf(piece, at);
    if (found < 0) return false;
    at = found + piece.length;
  }
  return number.startsWith(head) && number.endsWith(tail) && at + tail.length <= number.length;
}

export function consistFor(number: string, { options, consists }: ReadContext): string {
  const rule = options.consist?.find(({ pattern }) =>
    fits(number.toUpperCase(), pattern.toUpperCase()),
  );
  if (!rule)
    throw new UnusableValue(`no --consist rule fits ${quoted(number)}; end the rules with *=NAME`);
  if (consists.has(rule.consist)) return rule.consist;
  throw new UnusableFile(
    `--consist ${rule.consist} is not known. The consists are ${[...consists.keys()].join(', ')}.`,
  );
}

export function minorUnitsPerMajor(currency: string): number {
  let units = MINOR_UNITS.get(currency);
  if (units === undefined) {
    const format = new Intl.NumberFormat('en', { style: 'currency', currency });
    units = 10 ** (format.resolvedOptions().maximumFractionDigits ?? 2);
    MINOR_UNITS.set(currency, units);
  }
  return units;
}
const MINOR_UNITS = new Map<string, number>();

export function tariffOf(rate: number, currency: string): TariffDefinition {
  // 0.46 times 100 is not quite 46 in binary.
  return { rate: Number((rate * minorUnitsPerMajor(currency)).toPrecision(12)) };
}
