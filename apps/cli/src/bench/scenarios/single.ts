import { createConnection } from 'mysql2/promise';
import type { Scenario } from '../bench';
import { percentile } from '../figures';
import { rushLoad } from './rush';

const COMMIT_SAMPLES = 200;
const ALLOWANCE_MS = 5;

/** One client, one order at a time. */
export const single: Scenario = async (bench) => {
  const figures = await bench.measure({ ...rushLoad(bench), connections: 1, withoutFloor: true });
  const commitMs = await medianCommitMs(bench.stack.mysqlUrl);
  return {
    ...figures,
    details: { mysqlCommitMs: commitMs },
    target: `p50 within two MySQL commits plus ${ALLOWANCE_MS} ms`,
    met: figures.p50Ms <= 2 * commitMs + ALLOWANCE_MS,
  };
};

async function medianCommitMs(uri: string): Promise<number> {
  const mysql = await createConnection({ uri });
  try {
    await mysql.query('CREATE DATABASE IF NOT EXISTS railseat_bench');
    await mysql.query('CREATE TABLE IF NOT EXISTS railseat_bench.commits (id serial PRIMARY KEY)');
    const samples: number[] = [];
    while (samples.length < COMMIT_SAMPLES) {
      const startMs = performance.now();
      await mysql.query('INSERT INTO railseat_bench.commits VALUES ()');
      samples.push(performance.now() - startMs);
    }
    await mysql.query('DROP DATABASE railseat_bench');
    return percentile(samples, 50);
  } finally {
    mysql.destroy();
  }
}
