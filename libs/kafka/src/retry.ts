import { setTimeout as delay } from 'node:timers/promises';

const FIRST_DELAY_MS = 50;
/** Short, so that work resumes soon after a fault ends. */
const MAX_DELAY_MS = 1_000;

/** Retries with back-off until `attempt` succeeds. Rejects if `stop` aborts or `onFailure` throws. */
export async function retryUntilDone<T>(
  attempt: () => Promise<T>,
  onFailure: (error: unknown, failures: number) => void | Promise<void>,
  stop: AbortSignal,
): Promise<T> {
  for (let failures = 1; ; failures++) {
    stop.throwIfAborted();
    try {
      return await attempt();
    } catch (error) {
      await onFailure(error, failures);
    }
    const delayMs = Math.min(MAX_DELAY_MS, FIRST_DELAY_MS * 2 ** (failures - 1));
    await delay(delayMs, undefined, { signal: stop });
  }
}

/** The 1st, 2nd, 4th, 8th… failure in a row, so that a long outage does not flood the log. */
export function isWorthLogging(failures: number): boolean {
  return Number.isInteger(Math.log2(failures));
}
