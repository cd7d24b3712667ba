import { databaseNameOf } from '@railseat/mysql';
import { Redis } from 'ioredis';
import { createConnection } from 'mysql2/promise';
import { setTimeout as pause } from 'node:timers/promises';
import { CliError } from '../../output';
import type { Bench, Scenario } from '../bench';
import { keptPace, percentile } from '../figures';
import { randomTrip } from '../requests';
import { rushLoad } from './rush';

const MAX_P99_MS = 250;
const POLL_MS = 3;
/** Probes wait a random time up to this, or they would fall into step with the relay's batches. */
const MAX_PROBE_GAP_MS = 40;
const PROBE_TIMEOUT_MS = 10_000;

/** From a commit to Redis, at half of `rush`'s rate, which it follows. */
export const freshness: Scenario = async (bench) => {
  const rush = bench.outcomes.get('rush');
  if (!rush) throw new CliError("It needs rush's rate.");
  const run = bench.random.pick(await bench.timetables.freshRuns(1));
  await bench.target.order.post(
    '/v1/orders',
    bench.customers.order(randomTrip(() => run, bench.random)),
  );
  const perSecond = rush.perSecond / 2;
  const delaysMs: number[] = [];
  const figures = await bench.measure({
    ...rushLoad(bench),
    perSecond,
    withoutFloor: true,
    probe: (over) => probe(bench, run.id, delaysMs, over),
  });
  const [p50Ms, p99Ms] = [percentile(delaysMs, 50), percentile(delaysMs, 99)];
  return {
    ...figures,
    details: { probes: delaysMs.length, commitToCacheP50Ms: p50Ms, commitToCacheP99Ms: p99Ms },
    target: `commit to cache p99 under ${MAX_P99_MS} ms, at ${Math.round(perSecond)} orders/s`,
    met: p99Ms < MAX_P99_MS && keptPace(figures.perSecond, perSecond),
  };
};

/** Raises a page's version in MySQL itself, so that only the binlog can carry it to Redis. */
async function probe(
  { stack, random }: Bench,
  runId: string,
  delaysMs: number[],
  over: AbortSignal,
): Promise<void> {
  const mysql = await createConnection({ uri: stack.mysqlUrl, database: databaseNameOf('ticket') });
  const redis = new Redis(stack.redisUrl);
  const cached = async (): Promise<string> =>
    JSON.stringify(await redis.hgetallBuffer(`railseat:{${runId}}:seats`));
  try {
    while (!over.aborted) {
      const before = await cached();
      await mysql.query('UPDATE seat_pages SET version = version + 1 WHERE run_id = ?', [runId]);
      const committedMs = performance.now();
      while ((await cached()) === before) {
        if (performance.now() - committedMs > PROBE_TIMEOUT_MS) {
          throw new CliError('A commit did not reach the cache.');
        }
        await pause(POLL_MS);
      }
      delaysMs.push(performance.now() - committedMs);
      await pause(random.integer(0, MAX_PROBE_GAP_MS));
    }
  } finally {
    mysql.destroy();
    redis.disconnect();
  }
}
