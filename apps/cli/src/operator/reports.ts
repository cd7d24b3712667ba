import type {
  ActionList,
  ActionRecord,
  AdminOrderList,
  AdminOrderView,
  RunControlsView,
  RunLoad,
} from '@railseat/contracts';
import type { Command } from 'commander';
import { text } from 'node:stream/consumers';
import { formatMoney, formatTime } from '../journeys';
import { type GlobalOptions, printJson, printResult } from '../output';
import { Target } from '../target';
import { wholeNumber } from './actions';
import { addRunsArguments, readControls, runPathOf, runsOf } from './runs';

type Options = GlobalOptions & { readonly stop?: number };
type Report = (target: Target, options: Options, command: Command) => Promise<void>;

export function defineReports(parent: Command): void {
  const report = (name: string, summary: string, show: Report): Command => {
    const command = parent.command(name).description(summary);
    return command.action(() => {
      const options = command.optsWithGlobals<Options>();
      return show(Target.find(options), options, command);
    });
  };
  addRunsArguments(
    report('show', 'list runs, with the controls that they are under', showControls),
  );
  addRunsArguments(
    report('load', "count each leg's sold, held, blocked and free seats", showLoad),
    { range: false },
  );
  addRunsArguments(report('manifest', "list a run's passengers as CSV", showManifest), {
    range: false,
  }).option(
    '--stop <index>',
    'only those who board, alight or are on the train there',
    wholeNumber,
  );
  withPaging(report('log', 'list what was done, by whom and when', showLog))
    .option('--train <number>', 'only on this train')
    .option('--run-id <id>', 'only on this run');
  report('order', "show anybody's order", showOrder).argument('<id>', "the order's id");
  withPaging(report('look-up', "find orders by a passenger's document", showOrdersOf)).argument(
    '[document]',
    "its number (default: read from standard input, which keeps it out of the shell's history)",
  );
}

function withPaging(command: Command): Command {
  return command
    .option('--limit <count>', 'how many to list', wholeNumber)
    .option('--cursor <cursor>', 'where the last page ended');
}

function pageOf(lines: readonly string[], nextCursor: string | null): string {
  const more = nextCursor ? [`There are more: add --cursor ${nextCursor}`] : [];
  return [...lines, ...more].join('\n') || 'There are none.';
}

const showControls: Report = async (target, options, command) => {
  const list = await readControls(target, runsOf(command));
  printResult(options, list, ({ runs }) => pageOf(runs.flatMap(describeControls), null));
};

function describeControls(run: RunControlsView): string[] {
  const controls = [
    run.cancelled && 'cancelled',
    run.saleStopped && 'sale stopped',
    run.swappedTo && `swapped to ${run.swappedTo}`,
    ...run.saleStoppedAtStops.map((stop) => `sale stopped at stop ${stop}`),
    ...run.blocks.map(
      ({ coach, seats, fromStop, toStop }) =>
        `blocked: coach ${coach} ${seats?.join(',') ?? '(all)'}, stops ${fromStop}-${toStop}`,
    ),
    ...run.quotas.map(
      (quota) =>
        `quota ${quota.name}: ${quota.seats} ${quota.class} until ${formatTime(quota.until)}`,
    ),
  ];
  return [
    `${run.train} ${run.date}  ${run.runId}`,
    ...controls.flatMap((line) => (line ? `  ${line}` : [])),
  ];
}

const showLoad: Report = async (target, options, command) => {
  const path = `${await runPathOf(target, runsOf(command))}/load`;
  const load = await target.ticket.get<RunLoad>(path, { token: target.adminToken() });
  const lines = load.legs.flatMap(({ fromStop, toStop, from, to, classes }) => [
    `${fromStop}-${toStop} ${from} → ${to}`,
    ...classes.map(
      ({ class: name, seats, sold, held, blocked, free }) =>
        `  ${name.padEnd(14)}${sold} sold, ${held} held, ${blocked} blocked, ${free} free of ${seats}`,
    ),
  ]);
  printResult(options, load, () => lines.join('\n'));
};

const showManifest: Report = async (target, { json, stop }, command) => {
  const response = await target.order.send(
    'GET',
    `${await runPathOf(target, runsOf(command))}/manifest`,
    {
      token: target.adminToken(),
      query: { stop, format: json ? 'json' : 'csv' },
    },
  );
  if (json) printJson(await response.json());
  else process.stdout.write(new Uint8Array(await response.arrayBuffer()));
};

const showLog: Report = async (target, options, command) => {
  const request = { token: target.adminToken(), query: command.opts() };
  const list = await target.ticket.get<ActionList>('/v1/admin/actions', request);
  printResult(options, list, ({ actions, nextCursor }) =>
    pageOf(actions.map(describeAction), nextCursor),
  );
};

function describeAction({ at, by, kind, train, date, request }: ActionRecord): string {
  return `${at}  ${by ?? '(on time)'}  ${kind}  ${train} ${date}  ${JSON.stringify(request)}`;
}

const showOrder: Report = async (target, options, { args: [id = ''] }) => {
  const path = `/v1/admin/orders/${encodeURIComponent(id)}`;
  printResult(
    options,
    await target.order.get<AdminOrderView>(path, { token: target.adminToken() }),
    describeOrder,
  );
};

const showOrdersOf: Report = async (target, options, command) => {
  const documentId = command.args[0] ?? (await text(process.stdin)).trim();
  const request = { token: target.adminToken(), json: { documentId, ...command.opts() } };
  const list = await target.order.post<AdminOrderList>('/v1/admin/orders/look-up', request);
  printResult(options, list, ({ orders, nextCursor }) =>
    pageOf(orders.map(describeOrder), nextCursor),
  );
};

function describeOrder({ id, status, customerId, total, tickets }: AdminOrderView): string {
  const lines = tickets.map(({ passenger, train = '', from, to, coach, seat, status: state }) => {
    const journey = from && to ? `${from.station} ${formatTime(from.time)} → ${to.station}` : '';
    return `  ${passenger.name}  ${train} ${journey}  coach ${coach} ${seat ?? 'standing'}  ${state}`;
  });
  return [`${id}  ${status}  ${formatMoney(total)}  customer ${customerId}`, ...lines].join('\n');
}
