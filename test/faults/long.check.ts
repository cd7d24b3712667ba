import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { FAULTS } from './catalog';
import { reportOf } from './report';
import { Rig } from './rig/rig';
import { SEARCH_LAG_MS } from './round';
import { type Result, trial } from './trial';

const RECOVERY_MS = 10_000;
const SLOWEST_ANSWER_MS = 20_000;
const MIN_PERCENT_WITHOUT_REDIS = 100 / 3;

const {
  FAULTS_SEED = String(Date.now()),
  FAULTS_CROWD = '24',
  FAULTS_HOLD_SECONDS = '2',
  FAULTS_UNTIMED,
} = process.env;
const load = { seed: FAULTS_SEED, crowd: Number(FAULTS_CROWD) };
const folder = join(__dirname, '../../.faults', load.seed);
const results = new Map<string, Result>();
let rig: Rig;

beforeAll(async () => {
  mkdirSync(folder, { recursive: true });
  process.stderr.write(`Seed ${load.seed}. The report and the logs go to ${folder}\n`);
  rig = await Rig.start({ ticket: 2, order: 2, relay: 2 }, Number(FAULTS_HOLD_SECONDS));
  await rig.commands.open();
});

afterEach(() => {
  writeFileSync(join(folder, 'report.md'), reportOf(results));
  cpSync(join(rig.stack.dir, 'logs'), join(folder, 'logs'), { recursive: true });
});

afterAll(() => process.stderr.write(reportOf(results)));

it.each(Object.entries(FAULTS))('%s', async (name, fault) => {
  process.stderr.write(`${new Date().toISOString()} ${name}: ${fault.what}\n`);
  const result = await trial(rig, fault, load).catch((error: unknown) => {
    // Jest would keep it until the last fault is over.
    process.stderr.write(`${inspect(error)}\n`);
    throw error;
  });
  results.set(name, result);
  if (result.violations.length > 0)
    writeFileSync(join(folder, `${name}.json`), JSON.stringify(result, null, 1));
  expect(result.violations.slice(0, 10)).toEqual([]);
  if (FAULTS_UNTIMED) return;

  const { searchLagMs = 0, percentOfRate = 100 } = result.figures;
  expect(result.sellingMs).toBeLessThan(RECOVERY_MS);
  expect(result.exactMs).toBeLessThan(RECOVERY_MS);
  expect(result.slowestMs).toBeLessThan(SLOWEST_ANSWER_MS);
  expect(searchLagMs).toBeLessThan(SEARCH_LAG_MS);
  expect(percentOfRate).toBeGreaterThan(MIN_PERCENT_WITHOUT_REDIS);
});
