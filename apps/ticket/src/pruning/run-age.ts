import { MIN_RETENTION_MS } from '@railseat/mysql';
import { DAY_MS, parseRunId, type Timetable } from '@railseat/timetable';

/**
 * Whether the run has arrived, and its service date is more than `ageMs` ago. By default that says
 * whether it may have been pruned, whatever the retention was at the time.
 */
export function isLongOver(
  runId: string,
  timetable: Timetable,
  nowMs: number,
  ageMs = MIN_RETENTION_MS,
): boolean {
  const day = parseRunId(runId)?.day ?? Infinity;
  if (nowMs <= (day + 1) * DAY_MS + ageMs) return false;
  const run = timetable.run(runId);
  return !run || run.endMs < nowMs;
}
