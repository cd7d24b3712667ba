import { setTimeout as delay } from 'node:timers/promises';
import { lock } from 'proper-lockfile';

const RETRY_MS = 250;

export type Unlock = () => Promise<void>;

interface LockTerms {
  /** How soon a killed owner's lock lapses. */
  readonly staleMs: number;
  readonly waitMs: number;
  readonly signal?: AbortSignal;
}

/** Undefined when another process holds it for the whole wait. */
export async function takeLock(path: string, terms: LockTerms): Promise<Unlock | undefined> {
  const deadline = Date.now() + terms.waitMs;
  // The library's own retries cannot be interrupted by Ctrl-C.
  do {
    try {
      return await lock(path, { lockfilePath: path, realpath: false, stale: terms.staleMs });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ELOCKED') throw error;
    }
    await delay(RETRY_MS, undefined, { signal: terms.signal });
  } while (Date.now() < deadline);
  return undefined;
}
