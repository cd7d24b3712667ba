import { LocalStack, type StackOptions } from '@railseat/local-stack';
import { execFile } from 'node:child_process';
import { availableParallelism, cpus, totalmem } from 'node:os';
import { join } from 'node:path';
import { CliError } from '../output';
import { Target } from '../target';
import { Bench, type BenchOptions } from './bench';
import type { Outcome } from './figures';
import type { BenchReport } from './report';
import { SCENARIOS } from './scenarios';

/** Runs the named scenarios and those that they follow, against the stack in `dir`, and audits it. */
export async function runScenarios(
  names: readonly string[],
  dir: string,
  options: Omit<BenchOptions, 'stack'>,
): Promise<BenchReport> {
  const outcomes = new Map<string, Outcome>();
  const benchOn = (folder: string): Bench => {
    const { stack } = Target.find({ dir: folder });
    if (!stack) throw new TypeError('A folder always names a local stack');
    return new Bench({ ...options, stack }, outcomes);
  };
  const shared = benchOn(dir);
  const wanted = new Set(names.flatMap(withForerunners));
  const scenarios: Record<string, BenchReport['scenarios'][string]> = {};
  const audits: BenchReport['audit'][] = [];
  for (const [name, { run, ownStack }] of Object.entries(SCENARIOS)) {
    if (!wanted.has(name)) continue;
    console.error(`Measuring ${name}`);
    const measure = async (bench: Bench): Promise<void> => {
      try {
        const outcome = await run(bench);
        outcomes.set(name, outcome);
        scenarios[name] = outcome;
      } catch (error) {
        if (!(error instanceof CliError) || options.signal.aborted) throw error;
        scenarios[name] = { failure: error.message };
      }
    };
    if (!ownStack) {
      await measure(shared);
      continue;
    }
    const ownDir = join(options.scratchFolder, name);
    await withStack({ ...ownStack, dir: ownDir, signal: options.signal }, async () => {
      await measure(benchOn(ownDir));
      audits.push(await audit(ownDir, options.signal));
    });
  }
  audits.push(await audit(dir, options.signal));
  options.signal.throwIfAborted();
  const machine = {
    cpu: cpus()[0]?.model ?? 'an unknown CPU',
    cores: availableParallelism(),
    memoryGigabytes: totalmem() / 2 ** 30,
    node: process.versions.node,
  };
  const audited = {
    clean: audits.every(({ clean }) => clean),
    output: audits.map(({ output }) => output).join('\n'),
  };
  return { machine, secondsPerScenario: options.seconds, scenarios, audit: audited };
}

/** Starts an empty stack for the time of `work`. */
export async function withStack<T>(options: StackOptions, work: () => Promise<T>): Promise<T> {
  // A deployment allows no other origin by default. Only the console of `dev` needs one.
  const env = { RAILSEAT_CONSOLE_ORIGINS: '' };
  const stack = await LocalStack.start({ ...options, env, freePorts: true });
  try {
    stack.publish();
    return await work();
  } finally {
    await stack.kill();
  }
}

function withForerunners(name: string): string[] {
  const follows = SCENARIOS[name]?.follows;
  return follows ? [name, ...withForerunners(follows)] : [name];
}

/** The very command that an operator would run. */
function audit(dir: string, signal: AbortSignal): Promise<BenchReport['audit']> {
  console.error('Auditing');
  const args = [join(__dirname, '../main.js'), 'audit', '--dir', dir];
  return new Promise((resolve) => {
    execFile(process.execPath, args, { signal }, (error, stdout, stderr) =>
      resolve({ clean: error === null, output: (stdout + stderr).trim() }),
    );
  });
}
