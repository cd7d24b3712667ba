import { LRUCache } from 'lru-cache';
import { MAX_YEAR, MIN_YEAR } from './limits';

export const MINUTE_MS = 60_000;
export const DAY_MS = 86_400_000;
export const DAY_SECONDS = 86_400;

/** A calendar date, as the number of days since 1970-01-01. */
export type Day = number;

export const FIRST_DAY = Date.UTC(MIN_YEAR, 0, 1) / DAY_MS;
export const LAST_DAY = Date.UTC(MAX_YEAR, 11, 31) / DAY_MS;
const CACHED_DATES = 4096;

const dates = new LRUCache<Day, string>({ max: CACHED_DATES });

export function dateOf(day: Day): string {
  let date = dates.get(day);
  if (date === undefined) {
    date = new Date(day * DAY_MS).toISOString().slice(0, 10);
    dates.set(day, date);
  }
  return date;
}

/** For a `YYYY-MM-DD` that is known to be sound. */
export function dayOf(date: string): Day {
  return Date.parse(date) / DAY_MS;
}

/** Undefined for anything but a real `YYYY-MM-DD` within the years that trains can run in. */
export function parseDay(text: string): Day | undefined {
  const day = dayOf(text);
  const inRange = Number.isInteger(day) && day >= FIRST_DAY && day <= LAST_DAY;
  return inRange && dateOf(day) === text ? day : undefined;
}

/** For an `HH:MM` or `HH:MM:SS` that is known to be sound. */
export function secondsOf(time: string): number {
  const [hours, minutes, seconds = 0] = time.split(':');
  return Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds);
}
