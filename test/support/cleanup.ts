import { mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Provided, and run, by `environment.js`. */
declare const afterFileTasks: (() => unknown)[];

/** Runs after the test file's last test and its own `afterAll`, latest first. */
export function afterFile(task: () => unknown) {
  afterFileTasks.push(task);
}

export function tempFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'railseat-test-'));
  afterFile(() => rm(folder, { recursive: true, force: true }));
  return folder;
}
