import { isCurrency } from '@railseat/timetable';
import { quoted, UnusableValue } from '../findings';
import type { PairFare, Sourced } from '../reading';
import { demand, minorUnitsPerMajor } from '../supplied';
import type { Header } from './header';
import { type Row, type Sheet, SHIFTED_ROW } from './sheet';
import { type Accommodation, accommodationNamed, berthNamed } from './vocabulary';

/** The columns that are titled with a class, in a table with one row for each station pair. */
export function classColumns({ titles }: Header): [number, Accommodation][] {
  return titles.flatMap((title, index) => {
    const accommodation = accommodationNamed(title);
    return accommodation ? [[index, accommodation]] : [];
  });
}

export function readFareTable(sheet: Sheet): Sourced<PairFare>[] {
  const { file, context } = sheet;
  demand(file, { currency: sheet.has('currency') || context.options.currency });
  const wide = sheet.has('price') ? undefined : classColumns(sheet.header);
  sheet.noteUnreadColumns([
    'train',
    'from',
    'to',
    'class',
    'berth',
    'price',
    'currency',
    ...(wide ?? []).map(([index]) => index),
  ]);

  const fares = new Map<string, Sourced<PairFare>>();
  for (const row of sheet.rows()) {
    context.findings.attempt({ file, row: row.row }, () => {
      for (const definition of faresOn(sheet, row, wide)) {
        const key = JSON.stringify({ ...definition, amount: 0 });
        const earlier = fares.get(key);
        if (!earlier) fares.set(key, { file, row: row.row, definition });
        else if (earlier.definition.amount === definition.amount)
          context.findings.note('listed-twice', `row ${row.row}`);
        else throw new UnusableValue(`row ${earlier.row ?? 0} gives this fare another price`);
      }
    });
  }
  return [...fares.values()];
}

function faresOn(sheet: Sheet, row: Row, wide: [number, Accommodation][] | undefined): PairFare[] {
  if (sheet.overflows(row)) throw new UnusableValue(SHIFTED_ROW);
  const [train, from, to] = [
    sheet.value(row, 'train'),
    sheet.text(row, 'from'),
    sheet.text(row, 'to'),
  ];
  if (from === '' || to === '')
    throw new UnusableValue('a fare needs a station in both from and to');
  const currency =
    sheet.text(row, 'currency').toUpperCase() || (sheet.context.options.currency ?? '');
  if (!isCurrency(currency))
    throw new UnusableValue(`currency ${quoted(currency)} is not an ISO 4217 code`);

  return (wide ?? [['price', accommodationOn(sheet, row)] as const]).flatMap(
    ([column, accommodation]) => {
      const price = sheet.number(row, column);
      if (price === undefined && wide) return [];
      const exact = (price ?? 0) * minorUnitsPerMajor(currency);
      const amount = Math.round(exact);
      if (amount <= 0 || Math.abs(exact - amount) > 1e-4) {
        throw new UnusableValue(
          `price ${quoted(sheet.text(row, column))} is not a positive amount of ${currency}`,
        );
      }
      return [{ ...(train && { train }), from, to, ...accommodation, amount, currency }];
    },
  );
}

function accommodationOn(sheet: Sheet, row: Row): Accommodation {
  const [name, level] = [sheet.text(row, 'class'), sheet.value(row, 'berth')];
  if (name === '') throw new UnusableValue('the class is blank');
  const isKnown = [...sheet.context.consists.values()].some(({ coaches }) =>
    coaches.some((coach) => coach.class === name),
  );
  const accommodation = (isKnown ? undefined : accommodationNamed(name)) ?? { class: name };
  if (level === '') return accommodation;
  const berth = berthNamed(level);
  if (!berth) throw new UnusableValue(`berth ${quoted(level)} is not lower, middle or upper`);
  return { ...accommodation, berth };
}
