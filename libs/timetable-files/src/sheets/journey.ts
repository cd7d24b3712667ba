import { type CalendarDefinition, dateOf } from '@railseat/timetable';
import type { Call } from '../calls';
import { atRow, UnusableValue } from '../findings';
import type { ColumnField } from '../options';
import { parseCalendar } from './dates';
import { distinctStops, hasTime, type Listing } from './listings';
import { parseYesNo } from './numbers';
import { type Sheet, SHIFTED_ROW } from './sheet';
import { JourneyClock, parseTime } from './times';

/** A listing with its cells read. */
export interface Journey {
  readonly file: string;
  /** The first is the one that it sets out under. */
  readonly numbers: readonly [string, ...string[]];
  readonly calendar: CalendarDefinition;
  readonly calls: readonly Call[];
  readonly kind: string;
  readonly consist: string;
  readonly timeZone: string;
}

export function readJourney(sheet: Sheet, listing: Listing): Journey {
  const { findings, options } = sheet.context;
  const stops = distinctStops(sheet, listing);
  const clock = new JourneyClock();

  const calls = stops.map((stop, index) =>
    atRow(stop.row, (): Call => {
      if (sheet.overflows(stop)) throw new UnusableValue(SHIFTED_ROW);
      const name = sheet.text(stop, 'station');
      if (name === '') throw new UnusableValue('the station is blank');
      const [first, last] = [index === 0, index === stops.length - 1];
      const arrives = parseTime(sheet.text(stop, 'arrival'), 'arrival');
      const departs = parseTime(sheet.text(stop, 'departure'), 'departure');
      const arrivalTime = first ? departs : (arrives ?? departs);
      const departureTime = last ? arrivalTime : (departs ?? arrivalTime);
      if (!arrivalTime || !departureTime)
        throw new UnusableValue(`${name} has no ${first ? 'departure ' : ''}time`);
      const above = stops[index - 1];
      if (above && !arrives && !hasTime(sheet, above, 'departure')) {
        throw new UnusableValue(
          `the train ends on the row above, and ${name} starts one with no number`,
        );
      }
      if (!first && !last && !(arrives && departs))
        findings.note('single-time', `${listing.label} at ${name}`);

      const day = sheet.number(stop, 'day');
      if (!Number.isInteger(day ?? 0)) throw new UnusableValue('the day is not a whole number');
      const [arrival, departure] = clock.stop(arrivalTime, departureTime, day);
      const allows = (field: ColumnField): boolean =>
        !sheet.has(field) || parseYesNo(sheet.text(stop, field), field);
      const open = allows('open');
      if (!open) findings.note('closed-stop', `${listing.label} at ${name}`);
      return {
        row: stop.row,
        station: sheet.value(stop, 'code') || name,
        arrival,
        departure,
        km: sheet.number(stop, 'km'),
        boarding: open && allows('boarding'),
        alighting: open && allows('alighting'),
        train: stop.train,
      };
    }),
  );

  /** A cell that describes the whole train, on whichever of its rows it is filled. */
  const cell = (field: ColumnField): string => {
    const [filled, ...others] = sheet.has(field)
      ? stops.filter((stop) => sheet.text(stop, field))
      : [];
    const text = filled ? sheet.text(filled, field) : '';
    const other = others.find((stop) => sheet.text(stop, field) !== text);
    if (other)
      throw new UnusableValue(
        `${field} differs from the train's earlier rows; a train has one`,
        other.row,
      );
    return text;
  };
  const dates =
    cell('dates') || (clock.firstEpochDay === undefined ? '' : dateOf(clock.firstEpochDay));
  const cells = {
    dates,
    weekdays: cell('weekdays'),
    firstDate: cell('firstDate'),
    lastDate: cell('lastDate'),
  };
  const [number = listing.label, ...aliases] = [
    listing.label,
    ...stops.flatMap((stop) => stop.train ?? []),
  ].flatMap(numbersIn);
  return {
    file: sheet.file,
    numbers: [number, ...aliases],
    calendar: parseCalendar(cells, options),
    calls,
    kind: cell('kind'),
    consist: cell('consist'),
    timeZone: cell('timeZone'),
  };
}

/** `C2901/C2904` is two numbers, and so is its short form `C2901/4`. */
function numbersIn(label: string): string[] {
  const [first = '', ...others] = label.split('/').map((part) => part.trim());
  const digits = /\d*$/.exec(first)?.[0].length ?? 0;
  const expand = (part: string): string =>
    /^\d+$/.test(part) && digits > 0 ? first.slice(0, -Math.min(part.length, digits)) + part : part;
  return [first, ...others.map(expand)].filter(Boolean);
}
