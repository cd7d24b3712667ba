import { setFlagsFromString } from 'node:v8';
import { z } from 'zod';
import { log } from './log';
import { readSettings, SettingsError } from './settings';

const LOG_LEVELS = ['debug', 'info', 'warn', 'error', 'silent'];

/** Runs a process's entry point, and exits with the reason if it fails. */
export function runMain(main: () => Promise<unknown>): void {
  // A young collection is too short to be worth waking threads for, on cores that are all busy.
  setFlagsFromString('--no-parallel-scavenge');
  Promise.resolve()
    .then(() => {
      log.level = readSettings({ logLevel: z.enum(LOG_LEVELS).default('info') }).logLevel;
      return main();
    })
    .catch((err: unknown) => {
      if (err instanceof SettingsError) log.fatal(err.message);
      else log.fatal({ err }, 'Could not start');
      process.exit(1);
    });
}
