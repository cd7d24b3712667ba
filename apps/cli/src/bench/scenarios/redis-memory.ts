import type { Run } from '@railseat/timetable';
import { Redis } from 'ioredis';
import { CliError } from '../../output';
import type { Bench, Scenario } from '../bench';
import { figuresOf } from '../figures';
import { measureUsage } from '../usage';
import { sellOut } from './sold-out';

const MAX_UNSOLD_BYTES = 1000;
const MAX_FULL_BYTES = 20_000;
const KEYS_PER_SCAN = 10_000;

/** What Redis holds for a 16-stop run, before its first sale and once every seat is sold. */
export const redisMemory: Scenario = async (bench) => {
  const run = bench.random.pick(await bench.timetables.freshRuns(1));
  await bench.target.ticket.get(`/v1/runs/${run.id}/availability`);
  const unsoldRunBytes = await bytesOf(bench, run);
  const startMs = performance.now();
  const [, usage] = await measureUsage(bench.stack, () => sellOut(bench, run));
  const seconds = (performance.now() - startMs) / 1000;
  const fullRunBytes = await bytesOf(bench, run);
  return {
    ...figuresOf({ unit: 'seats', count: run.layout.seats.length, seconds }, usage),
    details: { unsoldRunBytes, fullRunBytes },
    target: `under ${MAX_UNSOLD_BYTES} bytes for an unsold run, and ${MAX_FULL_BYTES} for a full one`,
    met: unsoldRunBytes < MAX_UNSOLD_BYTES && fullRunBytes < MAX_FULL_BYTES,
  };
};

/** The `MEMORY USAGE` of every key that names the run. */
async function bytesOf(bench: Bench, run: Run): Promise<number> {
  await bench.drain();
  const redis = new Redis(bench.stack.redisUrl);
  try {
    const scan = redis.scanStream({ match: `*${run.id}*`, count: KEYS_PER_SCAN });
    const keys = new Set(((await scan.toArray()) as string[][]).flat());
    if (keys.size === 0) throw new CliError('The run is not in Redis.');
    let bytes = 0;
    for (const key of keys) bytes += (await redis.memory('USAGE', key, 'SAMPLES', 0)) ?? 0;
    return bytes;
  } finally {
    redis.disconnect();
  }
}
