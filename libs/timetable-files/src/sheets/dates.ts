import {
  Calendar,
  type CalendarDefinition,
  dateOf,
  dayOf,
  type Weekday,
  WEEKDAYS,
} from '@railseat/timetable';
import { DateTime } from 'luxon';
import { quoted, UnusableValue } from '../findings';
import { MAX_LISTED_DATES } from '../limits';
import type { ReadOptions } from '../options';
import { periodEnd, WEEKDAY_NAMES } from '../clock';
import { meansNothing } from './numbers';

const EVERY_DAY = /^(all|daily|every ?day|每日|每天|全部)$/i;
const RANGE = / ?(?:\.\.|~|至|到|–|—| - | to ) ?/;
const EXCEL_SERIAL_OF_1970 = 25_569;
const NAMED_MONTH_FORMATS = ['d MMM yyyy', 'd MMMM yyyy', 'MMM d yyyy', 'MMMM d yyyy', 'd MMM yy'];
const CHINESE_WEEKDAYS = '一二三四五六日';

export interface CalendarCells {
  readonly dates: string;
  readonly weekdays: string;
  readonly firstDate: string;
  readonly lastDate: string;
}

/** `--from` and `--to` bound a calendar that has no dates of its own. */
export function parseCalendar(cells: CalendarCells, options: ReadOptions): CalendarDefinition {
  const date = (text: string): string => parseDate(text, options.dateOrder);
  const dates = cells.dates.normalize('NFKC');
  const namedDays = /\d/.test(dates) ? undefined : weekdaysIn(dates);
  const weekdays = namedDays ?? parseWeekdays(cells.weekdays.normalize('NFKC'));
  const weekly = weekdays && weekdays.length < WEEKDAYS.length ? { weekdays } : {};

  const [firstDate, lastDate] = [cells.firstDate, cells.lastDate].map((cell) =>
    meansNothing(cell) ? undefined : periodEnd(date(cell)),
  );

  if (namedDays !== undefined || meansNothing(dates)) {
    const [from, to] = [firstDate ?? options.from, lastDate ?? options.to];
    return { ...(from && { from }), ...(to && { to }), ...weekly };
  }
  const ranges = dates
    .split(/[|;、]|(?<![a-z] \d\d?),|(?<=[-/.]\d+) (?=\d+[-/.])/i)
    .filter((item) => item.trim())
    .map((item) => {
      const [from = '', to = from, extra] = item.trim().split(RANGE).map(date);
      if (extra !== undefined || from > to)
        throw new UnusableValue(`${quoted(item)} is not a range of dates`);
      if (from < (firstDate ?? from) || periodEnd(to) > (lastDate ?? to))
        throw new UnusableValue(`${quoted(item)} is outside the train's first and last dates`);
      return { from, to: from < to ? periodEnd(to) : to };
    });
  const [only] = ranges;
  if (only && ranges.length === 1 && only.from < only.to) return { ...only, ...weekly };

  if (
    ranges.reduce((sum, { from, to }) => sum + dayOf(to) - dayOf(from) + 1, 0) > MAX_LISTED_DATES
  ) {
    throw new UnusableValue(`the cell lists more than ${MAX_LISTED_DATES} dates`);
  }
  const week = new Calendar(weekly);
  const listed = new Set<string>();
  for (const { from, to } of ranges) {
    for (let day = dayOf(from); day <= dayOf(to); day++) {
      if (week.has(day)) listed.add(dateOf(day));
    }
  }
  if (listed.size === 0) throw new UnusableValue('none of the dates falls on one of the weekdays');
  return { dates: [...listed].sort() };
}

function parseDate(cell: string, order: ReadOptions['dateOrder']): string {
  const text = cell.normalize('NFKC').replace(/[ T]0?0:00(:00)?$/, '');
  if (/^[3-6]\d{4}$/.test(text)) return dateOf(Number(text) - EXCEL_SERIAL_OF_1970);
  const date = calendarDate(text, order);
  if (!date?.isValid)
    throw new UnusableValue(`${quoted(cell)} is not a date; write it as 2027-01-30`);
  return date.toISODate() ?? '';
}

function calendarDate(text: string, order: ReadOptions['dateOrder']): DateTime | undefined {
  const yearFirst =
    /^(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?$/.exec(text) ?? /^(\d{4})(\d\d)(\d\d)$/.exec(text);
  if (yearFirst)
    return DateTime.utc(Number(yearFirst[1]), Number(yearFirst[2]), Number(yearFirst[3]));

  const yearLast = /^(\d\d?)([-/.])(\d\d?)\2(\d{4})$/.exec(text);
  if (!yearLast) {
    const spaced = text.replace(/[-, ]+/g, ' ');
    return NAMED_MONTH_FORMATS.map((format) =>
      DateTime.fromFormat(spaced, format, { zone: 'utc', locale: 'en' }),
    ).find((date) => date.isValid);
  }
  const [a, b, year] = [Number(yearLast[1]), Number(yearLast[3]), Number(yearLast[4])];
  const readings = { dmy: DateTime.utc(year, b, a), mdy: DateTime.utc(year, a, b) };
  if (order) return readings[order];
  if (yearLast[2] === '.' || a === b || a > 12) return readings.dmy;
  if (b > 12) return readings.mdy;
  throw new UnusableValue(
    `${quoted(text)} can be read two ways; pass --date-order dmy or --date-order mdy`,
  );
}

function parseWeekdays(text: string): Weekday[] | undefined {
  if (meansNothing(text)) return undefined;
  const weekdays = weekdaysIn(text);
  if (!weekdays)
    throw new UnusableValue(`${quoted(text)} is not a list of weekdays; write it as mon-fri,sun`);
  return weekdays;
}

/** Reads `daily`, `Mon-Fri, Sun`, `周一至周五`, `1,3,5`, `135` or `1111100`. */
function weekdaysIn(text: string): Weekday[] | undefined {
  if (EVERY_DAY.test(text)) return [...WEEKDAYS];
  const days = new Set<number>();
  if (/^[01]{7}$/.test(text)) {
    for (const { index } of text.matchAll(/1/g)) days.add(index);
  } else {
    const items = text.replace(/ ?(-|–|~|至|到| to ) ?/g, '-').split(/[|,;、/ ]+|(?<=\d)(?=\d)/);
    for (const item of items) {
      const [first = -1, last = first] = item.split('-').map(weekdayIndex);
      if (first < 0 || last < 0) return undefined;
      for (let step = 0; step <= (last - first + 7) % 7; step++) days.add((first + step) % 7);
    }
  }
  return days.size > 0 ? WEEKDAYS.filter((_, index) => days.has(index)) : undefined;
}

function weekdayIndex(name: string): number {
  if (/^[1-7]$/.test(name)) return Number(name) - 1;
  const chinese = /^(?:每?周|星期)?([一二三四五六日天])$/.exec(name)?.[1];
  if (chinese) return CHINESE_WEEKDAYS.indexOf(chinese.replace('天', '日'));
  return name.length < 2
    ? -1
    : WEEKDAY_NAMES.findIndex((day) => day.startsWith(name.toLowerCase()));
}
