import { join } from 'node:path';
import { execa } from 'execa';
import { afterFile } from './cleanup';

export const BIN = join(__dirname, '../../bin/railseat.js');

export interface CliOptions {
  env?: NodeJS.ProcessEnv;
  cwd?: string;
}

/** Await it for `exitCode`, `stdout` and `stderr`. It does not throw for an exit code. */
export function railseat(args: string[], { env, cwd }: CliOptions = {}) {
  const child = execa(process.execPath, [BIN, ...args], { env, cwd, reject: false });
  afterFile(() => child.kill('SIGKILL'));
  return child;
}
