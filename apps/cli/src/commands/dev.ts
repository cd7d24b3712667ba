import { once } from 'node:events';
import { join } from 'node:path';
import { LocalStack } from '@railseat/local-stack';
import { InvalidArgumentError, type Command } from 'commander';
import { DateTime } from 'luxon';
import { quote } from 'shell-quote';
import { startDemoServer } from '../demo/demo-server';
import { printResult, type GlobalOptions } from '../output';
import { loadSampleOnce } from '../sample/load';
import { SAMPLE_TIME_ZONE } from '../sample/timetable';
import { stopSignal } from '../stop-signal';
import { DEFAULT_DIR, Target } from '../target';

interface Options extends GlobalOptions {
  readonly empty?: boolean;
  readonly freePorts?: boolean;
  readonly clock?: number;
}

export function define(command: Command): void {
  command
    .option('--empty', 'start with no sample timetable')
    .option('--free-ports', 'use any free ports, so that several stacks can run at once')
    .option(
      '--clock <instant>',
      "start the services' clock there, for old timetables",
      parseInstant,
    )
    .action(async () => {
      const stopping = stopSignal();
      try {
        await runUntil(stopping, command.optsWithGlobals<Options>());
      } catch (error) {
        if (!stopping.aborted) throw error;
      }
    });
}

function parseInstant(text: string): number {
  const instant = DateTime.fromISO(text);
  if (instant.isValid) return instant.toMillis();
  throw new InvalidArgumentError('It must be an instant such as 2019-06-01T08:00:00+08:00.');
}

async function runUntil(signal: AbortSignal, options: Options): Promise<void> {
  const stopped = once(signal, 'abort');
  const stack = await LocalStack.start({
    dir: options.dir ?? DEFAULT_DIR,
    freePorts: options.freePorts,
    clockOffsetMs: options.clock === undefined ? 0 : options.clock - Date.now(),
    revive: true,
    demo: true,
    signal,
  });
  try {
    const target = new Target(stack.describe());
    const hasSample = await loadSampleOnce(stack.dir, target, options.empty ?? false);
    await startDemoServer(target, new URL(stack.urlOf('demo')), stack.consoleOrigins);
    stack.publish();
    const { ticketUrl, orderUrl, pids } = stack.describe();
    // A fragment is sent to no server.
    const operatorUrl = `${ticketUrl}/#/operator?token=${target.adminToken()}`;
    printResult(options, { dir: stack.dir, ticketUrl, orderUrl, operatorUrl, pids }, () =>
      [
        `\nrailseat is ready, after ${process.uptime().toFixed(1)} s.`,
        `  console ${ticketUrl}/`,
        `  ticket  ${ticketUrl}/docs`,
        `  order   ${orderUrl}/docs`,
        `  logs    ${join(stack.dir, 'logs')}`,
        `\nThe console as an operator, for a day:\n  ${operatorUrl}`,
        '\nTry, in another terminal:',
        ...suggestions(target, hasSample, options.dir).map((line) => `  ${line}`),
        '\nCtrl-C stops everything and keeps the data.',
      ].join('\n'),
    );
    await stopped;
    console.error('Stopping');
  } finally {
    await stack.stop();
  }
}

function suggestions(target: Target, hasSample: boolean, dir: string | undefined): string[] {
  const railseat = (args: string): string =>
    `npx railseat ${args}${dir === undefined ? '' : ` --dir ${quote([dir])}`}`;
  if (!hasSample) return [railseat('import --help'), railseat('token --scope admin')];
  // Today's train may have left.
  const tomorrow = DateTime.fromMillis(target.now(), { zone: SAMPLE_TIME_ZONE }).plus({ days: 1 });
  const date = tomorrow.toFormat('yyyy-MM-dd');
  return [
    railseat(`search 北京 南京 ${date}`),
    railseat(`book G35 北京南 南京南 ${date} --passenger 'Test Rider:P0000001' --pay`),
    `curl '${target.ticket.url}/v1/availability?from=VNP&to=NKH&date=${date}'`,
    railseat('audit'),
  ];
}
