import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { takeLock, type Unlock } from './lock';
import { StackError } from './stack-error';

// The wait outlasts a killed owner's lock, whose time is rounded up by as much as a second.
const LOCK_TERMS = { staleMs: 3000, waitMs: 4500 };

/** Creates the folder and takes it for this process. */
export async function claimFolder(dir: string, signal?: AbortSignal): Promise<Unlock> {
  await mkdir(dir, { recursive: true, mode: 0o700 });
  const unlock = await takeLock(join(dir, 'lock'), { ...LOCK_TERMS, signal });
  if (unlock) return unlock;
  throw new StackError(
    `A stack is already running in ${dir}. Stop it, or give this one another --dir.`,
  );
}
