import { existsSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { CLEAN_END, type Command } from '../child';
import { takeLock } from '../lock';
import { LogFile } from '../log-file';
import { StackError } from '../stack-error';

export interface Progress {
  /** Receives one line at a time. The default is standard error. */
  readonly report?: (line: string) => void;
  readonly signal?: AbortSignal;
}

export type Run = (command: Command) => Promise<void>;
export type Build = (folder: string, run: Run) => Promise<void>;

const REMINDER_INTERVAL_MS = 10_000;
const LOCK_TERMS = { staleMs: 15_000, waitMs: Infinity };

export function reportTo(progress: Progress, line: string): void {
  (progress.report ?? console.error)(line);
}

function cacheFolder(): string {
  const { RAILSEAT_CACHE_DIR, XDG_CACHE_HOME } = process.env;
  return resolve(
    RAILSEAT_CACHE_DIR || join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'railseat'),
  );
}

/**
 * The folder `name` of the user's cache, built on first use. A conda environment cannot be moved,
 * so it is built in place under a lock, and counts only once its marker is written.
 */
export async function cached(name: string, progress: Progress, build: Build): Promise<string> {
  const folder = join(cacheFolder(), name);
  const marker = join(folder, '.complete');
  if (existsSync(marker)) return folder;

  await mkdir(cacheFolder(), { recursive: true, mode: 0o700 });
  const log = new LogFile(`${folder}.log`);
  const startedAt = Date.now();
  const elapsed = (): string => `${Math.round((Date.now() - startedAt) / 1000)} s`;
  reportTo(progress, `Setting up ${name}, once, in ${folder}`);
  const reminder = setInterval(
    () => reportTo(progress, `  still setting up ${name} (${elapsed()}); see ${log.path}`),
    REMINDER_INTERVAL_MS,
  ).unref();
  let unlock;
  try {
    unlock = await takeLock(`${folder}.lock`, { ...LOCK_TERMS, signal: progress.signal });
    if (!existsSync(marker)) {
      await rm(folder, { recursive: true, force: true });
      await build(folder, (command) => runToEnd(command, log, progress.signal));
      await writeFile(marker, '');
    }
  } finally {
    clearInterval(reminder);
    await unlock?.();
  }
  reportTo(progress, `  ${name} is ready (${elapsed()})`);
  return folder;
}

async function runToEnd(command: Command, log: LogFile, signal?: AbortSignal): Promise<void> {
  signal?.throwIfAborted();
  const child = log.run(command);
  const kill = (): void => child.signal('SIGKILL');
  signal?.addEventListener('abort', kill);
  const end = await child.ended;
  signal?.removeEventListener('abort', kill);
  signal?.throwIfAborted();
  if (end !== CLEAN_END) {
    throw new StackError(`${command.file} failed with ${end}. ${await log.excerpt()}`);
  }
}
