import { execFile } from 'node:child_process';
import { createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { promisify } from 'node:util';

const ANSWER_TIMEOUT_SECONDS = 15;

export interface WrkRun {
  readonly url: string;
  readonly requestsFile: string;
  readonly connections: number;
  readonly seconds: number;
  /** The default is as many as are answered. */
  readonly perSecond?: number;
  /** Another script than `load`, and its further arguments. */
  readonly script?: readonly [name: string, ...args: string[]];
}

export interface WrkResult {
  readonly seconds: number;
  readonly statuses: Readonly<Record<string, number>>;
  readonly socketErrors: number;
  readonly bodyBytes: number;
  /** Whether the prepared requests ran out, and were sent again from the first. */
  readonly repeated: boolean;
  readonly p50Ms: number;
  readonly p99Ms: number;
  readonly cpuMs: number;
}

export const answersOf = ({ statuses }: WrkResult): number =>
  Object.values(statuses).reduce((sum, count) => sum + count, 0);

export async function runWrk(wrk: string, run: WrkRun, signal: AbortSignal): Promise<WrkResult> {
  const [script, ...scriptArgs] = run.script ?? ['load'];
  const args = [
    '--threads=1',
    `--connections=${run.connections}`,
    `--duration=${run.seconds}`,
    `--timeout=${ANSWER_TIMEOUT_SECONDS}`,
    `--script=${join(__dirname, 'lua', `${script}.lua`)}`,
    ...[run.url, '--', run.requestsFile, String(run.perSecond ?? 0), ...scriptArgs],
  ];
  const { stdout } = await promisify(execFile)(wrk, args, { signal });
  return JSON.parse(stdout.trimEnd().split('\n').at(-1) ?? '') as WrkResult;
}

/** Writes whole HTTP requests in the form that the Lua scripts read. */
export function writeRequests(
  file: string,
  count: number,
  next: () => string,
  signal: AbortSignal,
): Promise<void> {
  function* entries(): Generator<string> {
    for (let made = 0; made < count; made++) {
      const request = next();
      yield `${Buffer.byteLength(request)}\n${request}`;
    }
  }
  // Flushed now, or the kernel would write it during the measurement and hold up MySQL's commits.
  const output = createWriteStream(file, { highWaterMark: 1 << 20, flush: true });
  return pipeline(entries, output, { signal });
}
