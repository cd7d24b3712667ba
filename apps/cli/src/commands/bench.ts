import { findProgram, PROGRAMS } from '@railseat/local-stack';
import { Argument, type Command } from 'commander';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { integerFrom } from '../arguments';
import { type BenchReport, FULL_SECONDS, reportText } from '../bench/report';
import { runScenarios, withStack } from '../bench/run-scenarios';
import { SCENARIOS } from '../bench/scenarios';
import { FULL_AGED_ORDERS } from '../bench/scenarios/aged';
import { type GlobalOptions, printResult } from '../output';
import { stopSignal } from '../stop-signal';

const MAX_SECONDS = 120;
const MAX_AGED_ORDERS = 10_000_000;
const INTERRUPTED_EXIT_CODE = 130;

interface Options extends GlobalOptions {
  readonly seconds: number;
  readonly agedOrders: number;
}

export function define(command: Command): void {
  const names = Object.keys(SCENARIOS);
  command
    .addArgument(new Argument('[scenario...]', 'the default is all').choices(names))
    .option('--seconds <n>', 'how long each is measured', integerFrom(1, MAX_SECONDS), FULL_SECONDS)
    .option(
      '--aged-orders <n>',
      'how many orders aged stores',
      integerFrom(1, MAX_AGED_ORDERS),
      FULL_AGED_ORDERS,
    )
    .addHelpText(
      'after',
      '\nIt starts a stack of its own and deletes it afterwards. With --dir it uses that running' +
        '\nstack instead, and leaves its made-up trains and orders there. The scenarios' +
        '\ncopies and aged always start further stacks of their own.',
    )
    .action(async (chosen: string[]) => {
      const options = command.optsWithGlobals<Options>();
      const stopping = stopSignal();
      try {
        const report = await bench(chosen.length > 0 ? chosen : names, options, stopping);
        printResult(options, report, reportText);
        const failed = Object.values(report.scenarios).some((outcome) => 'failure' in outcome);
        if (failed || !report.audit.clean) process.exitCode = 1;
      } catch (error) {
        if (!stopping.aborted) throw error;
        process.exitCode = INTERRUPTED_EXIT_CODE;
      }
    });
}

async function bench(
  names: readonly string[],
  { dir, seconds, agedOrders }: Options,
  signal: AbortSignal,
): Promise<BenchReport> {
  const wrk = await findProgram(PROGRAMS.wrk, { signal });
  const scratchFolder = await mkdtemp(join(tmpdir(), 'railseat-bench-'));
  const ownDir = join(scratchFolder, 'stack');
  const run = (): Promise<BenchReport> =>
    runScenarios(names, dir ?? ownDir, { seconds, agedOrders, wrk, scratchFolder, signal });
  try {
    return await (dir === undefined ? withStack({ dir: ownDir, signal }, run) : run());
  } finally {
    await rm(scratchFolder, { recursive: true, force: true });
  }
}
