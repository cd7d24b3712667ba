import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { lock } from 'proper-lockfile';
import { StackError } from './stack-error';

const LOCK_STALE_MS = 3000;
const LOCK_RETRY_MS = 250;
// The lock's time is rounded up by as much as a second.
const LOCK_WAIT_MS = LOCK_STALE_MS + 1500;

/** Creates the folder and takes it for this process. A killed owner's lock lapses by itself. */
export async function claimFolder(dir: string): Promise<() => Promise<void>> {
  await mkdir(dir, { recursive: true, mode: 0o700 });
  try {
    return await lock(dir, {
      lockfilePath: join(dir, 'lock'),
      stale: LOCK_STALE_MS,
      retries: { retries: LOCK_WAIT_MS / LOCK_RETRY_MS, factor: 1, minTimeout: LOCK_RETRY_MS },
    });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ELOCKED') throw error;
    throw new StackError(
      `A stack is already running in ${dir}. Stop it, or give this one another --dir.`,
    );
  }
}
