import type { RunControlsList } from '@railseat/contracts';
import type { Command } from 'commander';
import { CliError } from '../output';
import type { Target } from '../target';

export interface Runs {
  readonly runId?: string;
  readonly train?: string;
  readonly fromDate?: string;
  readonly toDate?: string;
}

export function addRunsArguments(command: Command, { range = true } = {}): Command {
  command
    .argument('<run>', "a run's id, or a train's number")
    .argument('[date]', 'with a train: the service date, as YYYY-MM-DD');
  return range ? command.argument('[last-date]', 'the last service date of a range') : command;
}

export function runsOf({ args: [run, fromDate, toDate] }: Command): Runs {
  return fromDate === undefined ? { runId: run } : { train: run, fromDate, toDate };
}

export function readControls(target: Target, runs: Runs): Promise<RunControlsList> {
  return target.ticket.get('/v1/admin/runs', { token: target.adminToken(), query: { ...runs } });
}

/** The admin path of the one run that the arguments name. */
export async function runPathOf(target: Target, runs: Runs): Promise<string> {
  const ids = runs.runId
    ? [runs.runId]
    : (await readControls(target, runs)).runs.map(({ runId }) => runId);
  const [id, other] = ids;
  if (id === undefined) throw new CliError('The train does not run on that date.');
  if (other)
    throw new CliError(`The train runs more than once that day. Name one of ${ids.join(', ')}.`);
  return `/v1/admin/runs/${encodeURIComponent(id)}`;
}
