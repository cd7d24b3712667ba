import { dateOf, DAY_MS } from '@railseat/timetable';
import type { Policy } from '../policy/policy';

/** Every local date that can be on sale now, in any time zone. */
export function datesOnSale({ sale }: Policy, nowMs: number): string[] {
  const yesterday = Math.floor(nowMs / DAY_MS) - 1;
  return Array.from({ length: sale.days + 2 }, (_, ahead) => dateOf(yesterday + ahead));
}
