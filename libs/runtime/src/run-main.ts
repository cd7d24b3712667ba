import { setFlagsFromString } from 'node:v8';
import { log } from './log';
import { SettingsError } from './settings';

/** Runs a process's entry point, and exits with the reason if it fails. */
export function runMain(main: () => Promise<unknown>): void {
  // A young collection is too short to be worth waking threads for, on cores that are all busy.
  setFlagsFromString('--no-parallel-scavenge');
  Promise.resolve()
    .then(main)
    .catch((err: unknown) => {
      if (err instanceof SettingsError) log.fatal(err.message);
      else log.fatal({ err }, 'Could not start');
      process.exit(1);
    });
}
