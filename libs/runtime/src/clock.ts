import { readSettings, setting } from './settings';

const CENTURY_MS = 100 * 366 * 86_400_000;

/** The time that business rules see. Deadlines and cache lifetimes use the machine's own. */
export class Clock {
  private readonly offsetMs = readSettings({
    clockOffsetMs: setting.integer(-CENTURY_MS, CENTURY_MS).default(0),
  }).clockOffsetMs;

  now(): number {
    return Date.now() + this.offsetMs;
  }
}
