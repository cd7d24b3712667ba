import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** `stack.json`, which exists while a stack is up. */
export interface StackFile {
  readonly ticketUrl: string;
  readonly orderUrl: string;
  readonly relayUrl: string;
  readonly jwtSecret: string;
  readonly redisUrl: string;
  readonly mysqlUrl: string;
  readonly kafkaBrokers: readonly string[];
  /** How far the services' clock is ahead of the real one. */
  readonly clockOffsetMs: number;
  readonly pids: Readonly<Record<string, number | undefined>>;
}

export function stackFilePath(dir: string): string {
  return join(dir, 'stack.json');
}

export function readStackFile(dir: string): StackFile | undefined {
  return readJson(stackFilePath(dir)) as StackFile | undefined;
}

export function settingsPath(dir: string): string {
  return join(dir, 'settings.json');
}

/** The `RAILSEAT_*` variables that connect another process to the stack, while it is up. */
export function readStackSettings(dir: string): NodeJS.ProcessEnv | undefined {
  return readStackFile(dir) && (readJson(settingsPath(dir)) as NodeJS.ProcessEnv);
}

export function readJson(path: string): unknown {
  return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : undefined;
}

/** Only the owner can read it, and never half-written. */
export function writePrivateJson(path: string, value: unknown): void {
  const draft = `${path}.draft`;
  writeFileSync(draft, `${JSON.stringify(value, null, 2)}\n`, { mode: 0o600, flush: true });
  renameSync(draft, path);
}
