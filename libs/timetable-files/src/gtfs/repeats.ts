import {
  Calendar,
  type CalendarDefinition,
  dateOf,
  MAX_VARIANTS,
  type StopDefinition,
} from '@railseat/timetable';
import type { Findings } from '../findings';

/** A trip with another's number, stops and times on one day is the same train, with the same seats. */
export class Repeats {
  private readonly bySchedule = new Map<string, Set<CalendarDefinition>>();
  /** Trips share their services' calendars, which can list many dates. */
  private readonly calendars = new Map<CalendarDefinition, Calendar>();

  constructor(private readonly findings: Findings) {}

  /** The days of a trip that no earlier trip has, if there are any. */
  ownDays(
    number: string,
    stops: readonly StopDefinition[],
    calendar: CalendarDefinition,
  ): CalendarDefinition | undefined {
    const key = [number, ...stops.flatMap((s) => [s.station, s.arrival, s.departure])].join('\n');
    const earlier = this.bySchedule.get(key) ?? new Set();
    const rest = earlier.has(calendar) ? undefined : this.without(calendar, earlier);
    if (rest !== calendar) this.findings.note('listed-twice', number);
    // The validator refuses a train with more, and comparing them all would be slow.
    if (rest && earlier.size < MAX_VARIANTS) this.bySchedule.set(key, earlier.add(calendar));
    return rest;
  }

  private without(
    calendar: CalendarDefinition,
    others: ReadonlySet<CalendarDefinition>,
  ): CalendarDefinition | undefined {
    const shared = [...others].flatMap((other) => [
      ...this.daysOf(calendar).daysSharedWith(this.daysOf(other)),
    ]);
    if (shared.length === 0) return calendar;
    const except = [...new Set([...(calendar.except ?? []), ...shared.map(dateOf)])].sort();
    const rest = { ...calendar, except };
    return new Calendar(rest).lastDay() === -Infinity ? undefined : rest;
  }

  private daysOf(calendar: CalendarDefinition): Calendar {
    const days = this.calendars.get(calendar) ?? new Calendar(calendar);
    this.calendars.set(calendar, days);
    return days;
  }
}
