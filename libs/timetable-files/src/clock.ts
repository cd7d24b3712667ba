import { dateOf, dayOf, FIRST_DAY, LAST_DAY } from '@railseat/timetable';

export const HOUR_SECONDS = 3600;

export const WEEKDAY_NAMES = [
  'monday',
  'tuesday',
  'wednesday',
  'thursday',
  'friday',
  'saturday',
  'sunday',
];

const pad = (value: number): string => String(value).padStart(2, '0');

/** `HH:MM`, with seconds only when there are some. */
export function clockText(seconds: number): string {
  const text = `${pad(Math.floor(seconds / HOUR_SECONDS))}:${pad(Math.floor(seconds / 60) % 60)}`;
  return seconds % 60 === 0 ? text : `${text}:${pad(seconds % 60)}`;
}

/** Reads `H:MM` or `H:MM:SS`, where hours may pass 24. */
export function clockSeconds(text: string): number | undefined {
  const parts = /^(\d{1,3}):([0-5]\d)(?::([0-5]\d))?$/.exec(text);
  if (!parts) return undefined;
  return Number(parts[1]) * HOUR_SECONDS + Number(parts[2]) * 60 + Number(parts[3] ?? 0);
}

/** Exports write an open end of a period as a date such as 9999-12-31 or 1900-01-01. */
export function periodEnd(date: string): string {
  return dateOf(Math.min(Math.max(dayOf(date), FIRST_DAY), LAST_DAY));
}
