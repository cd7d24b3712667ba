import { type Day, dayOf, FIRST_DAY, LAST_DAY } from './days';
import { type CalendarDefinition, WEEKDAYS } from './definition';

/** 1970-01-01 was a Thursday. */
const WEEKDAY_OF_DAY_0 = WEEKDAYS.indexOf('thu');

export class Calendar {
  private readonly first: Day;
  private readonly last: Day;
  /** Bit 0 is Monday. */
  private readonly weekdays: number = 0;
  private readonly dates?: ReadonlySet<Day>;
  private readonly except?: ReadonlySet<Day>;

  constructor({ from, to, weekdays, dates, except }: CalendarDefinition) {
    this.first = from ? dayOf(from) : -Infinity;
    this.last = to ? dayOf(to) : Infinity;
    const datesAlone = dates && !from && !to;
    for (const weekday of weekdays ?? (datesAlone ? [] : WEEKDAYS)) {
      this.weekdays |= 1 << WEEKDAYS.indexOf(weekday);
    }
    this.dates = dates && new Set(dates.map(dayOf));
    this.except = except && new Set(except.map(dayOf));
  }

  has(day: Day): boolean {
    if (this.except?.has(day)) return false;
    if (this.dates?.has(day)) return true;
    const weekday = (day + WEEKDAY_OF_DAY_0) % WEEKDAYS.length;
    return day >= this.first && day <= this.last && (this.weekdays & (1 << weekday)) !== 0;
  }

  /** Each day that both calendars have, once and in no set order. */
  *daysSharedWith(other: Calendar): Generator<Day> {
    for (const day of this.dates ?? []) if (this.has(day) && other.has(day)) yield day;
    const isNew = (day: Day): boolean => !this.dates?.has(day) && this.has(day) && other.has(day);
    for (const day of other.dates ?? []) if (isNew(day)) yield day;
    if ((this.weekdays & other.weekdays) === 0) return;
    const last = Math.min(this.last, other.last, LAST_DAY);
    for (let day = Math.max(this.first, other.first, FIRST_DAY); day <= last; day++) {
      if (!other.dates?.has(day) && isNew(day)) yield day;
    }
  }

  sharesADayWith(other: Calendar): boolean {
    return !this.daysSharedWith(other).next().done;
  }

  /** Infinity for a calendar without an end, and -Infinity for one without a day. */
  lastDay(): Day {
    const listed = Math.max(...[...(this.dates ?? [])].filter((day) => this.has(day)));
    if (this.weekdays === 0) return listed;
    if (this.last === Infinity) return Infinity;
    for (let day = this.last; day > listed && day >= Math.max(this.first, 0); day--) {
      if (this.has(day)) return day;
    }
    return listed;
  }
}
