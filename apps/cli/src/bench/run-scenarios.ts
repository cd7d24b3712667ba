import { execFile } from 'node:child_process';
import { availableParallelism, cpus, totalmem } from 'node:os';
import { join } from 'node:path';
import { CliError } from '../output';
import { Target } from '../target';
import { Bench, type BenchOptions } from './bench';
import type { BenchReport } from './report';
import { SCENARIOS } from './scenarios';

/** Runs the named scenarios and those that they follow, against the stack in `dir`, and audits it. */
export async function runScenarios(
  names: readonly string[],
  dir: string,
  options: Omit<BenchOptions, 'stack'>,
): Promise<BenchReport> {
  const { stack } = Target.find({ dir });
  if (!stack) throw new TypeError('A folder always names a local stack');
  const bench = new Bench({ ...options, stack });
  const wanted = new Set(names.flatMap((name) => [name, SCENARIOS[name]?.follows]));
  const scenarios: Record<string, BenchReport['scenarios'][string]> = {};
  for (const [name, { run }] of Object.entries(SCENARIOS)) {
    if (!wanted.has(name)) continue;
    console.error(`Measuring ${name}`);
    try {
      const outcome = await run(bench);
      bench.outcomes.set(name, outcome);
      scenarios[name] = outcome;
    } catch (error) {
      if (!(error instanceof CliError) || options.signal.aborted) throw error;
      scenarios[name] = { failure: error.message };
    }
  }
  console.error('Auditing');
  const machine = {
    cpu: cpus()[0]?.model ?? 'an unknown CPU',
    cores: availableParallelism(),
    memoryGigabytes: totalmem() / 2 ** 30,
    node: process.versions.node,
  };
  const audited = await audit(dir, options.signal);
  options.signal.throwIfAborted();
  return { machine, secondsPerScenario: options.seconds, scenarios, audit: audited };
}

/** The very command that an operator would run. */
function audit(dir: string, signal: AbortSignal): Promise<BenchReport['audit']> {
  const args = [join(__dirname, '../main.js'), 'audit', '--dir', dir];
  return new Promise((resolve) => {
    execFile(process.execPath, args, { signal }, (error, stdout, stderr) =>
      resolve({ clean: error === null, output: (stdout + stderr).trim() }),
    );
  });
}
