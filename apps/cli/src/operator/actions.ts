import type { ActionAnswer, ActionKind, RunOutcome, TouchedTicket } from '@railseat/contracts';
import type { Command } from 'commander';
import { randomUUID } from 'node:crypto';
import { ProblemError } from '../api-client';
import { integerFrom } from '../arguments';
import { type GlobalOptions, printResult } from '../output';
import { Target } from '../target';
import { addRunsArguments, runsOf } from './runs';

const ACTION_TIMEOUT_MS = 10 * 60_000;

/** The service knows each field's own limit. */
export const wholeNumber = integerFrom(0, Number.MAX_SAFE_INTEGER);

export function defineActions(parent: Command): void {
  const action = (kind: ActionKind, summary: string): Command =>
    addRunsArguments(parent.command(kind).description(summary))
      .option('--reason <text>', 'is recorded, and passed on to disrupted orders')
      .option('--dry-run', 'only report what it would do')
      .option('--key <key>', 'the idempotency key: a repeat finishes the action, and does no more')
      .action((...given: unknown[]) => take(kind, given.at(-1) as Command));

  withRefunds(withSeats(action('block', 'block seats or a coach for a stretch'))).option(
    '--when-sold <choice>',
    'what to do about tickets on them: refuse, keep or move (default: refuse)',
  );
  withSeats(action('unblock', 'unblock seats or a coach for a stretch'));
  withStop(action('stop-sale', 'stop sale on a run, or to and from one stop'));
  withStop(action('resume-sale', 'resume sale on a run, or to and from one stop'));
  withStretch(action('set-quota', 'keep seats for journeys that board at a stop or go far enough'))
    .requiredOption('--name <name>', 'replaces the quota of this name')
    .requiredOption('--class <class>', 'the class of the seats')
    .requiredOption('--seats <count>', 'how many', wholeNumber)
    .option('--min-legs <count>', 'the fewest legs that a journey may have', wholeNumber)
    .option('--until <instant>', 'when the seats are shared, in RFC 3339')
    .option('--until-minutes-before-departure <minutes>', 'instead of --until', wholeNumber);
  action('end-quota', "share a quota's seats now").requiredOption('--name <name>', 'which quota');
  withRefunds(action('swap', 'give a run another consist')).requiredOption(
    '--consist <name>',
    'the new consist',
  );
  action('cancel', 'cancel a run for good, with full refunds');
}

function withStretch(command: Command): Command {
  return command
    .option('--from-station <station>', 'a code or a name')
    .option('--to-station <station>', 'a code or a name')
    .option('--from-stop <index>', 'instead of --from-station', wholeNumber)
    .option('--to-stop <index>', 'instead of --to-station', wholeNumber);
}

function withSeats(command: Command): Command {
  return withStretch(command)
    .requiredOption('--coach <number>', 'the coach')
    .option('--seats <names>', 'separated by commas (default: all of the coach)', (names) =>
      names.split(','),
    );
}

function withStop(command: Command): Command {
  return command
    .option('--station <station>', 'a code or a name (default: the whole run)')
    .option('--stop <index>', 'instead of --station', wholeNumber);
}

function withRefunds(command: Command): Command {
  return command.option('--refund-unseated', 'go ahead, and refund those who no longer fit');
}

/** Each option but the last two is named as the field that it fills. */
async function take(kind: ActionKind, command: Command): Promise<void> {
  const globals = command.optsWithGlobals<GlobalOptions>();
  const { dryRun, key = randomUUID(), ...fields } = command.opts<{ dryRun?: true; key?: string }>();
  const target = Target.find(globals);
  const answer = await target.ticket
    .post<ActionAnswer>(`/v1/admin/actions/${kind}`, {
      token: target.adminToken(),
      query: { dryRun },
      headers: { 'idempotency-key': key },
      json: { ...runsOf(command), ...fields },
      timeoutMs: ACTION_TIMEOUT_MS,
    })
    .catch((error: unknown) => {
      const runs =
        error instanceof ProblemError && (error.problem.runs as RunOutcome[] | undefined);
      if (runs && !globals.json) console.log(describe(runs, false));
      throw error;
    });
  printResult(globals, answer, ({ runs }) => describe(runs, !dryRun));
}

/** Those who are moved can be thousands, so only `--json` lists them. */
function describe(runs: readonly RunOutcome[], isDone: boolean): string {
  const lines = runs.flatMap(({ train, date, changed, seats, kept, moved, unseated, tickets }) => {
    const counts = Object.entries({ seats, kept, moved, unseated })
      .filter(([name, count]) => (name === 'seats' ? count !== undefined : count))
      .map(([name, count]) => `, ${name} ${count ?? 0}`);
    const state = isDone ? 'changed' : 'would change';
    const listed = tickets.filter(({ fate }) => fate !== 'moved').map(describeTicket);
    return [`${train} ${date}: ${changed ? state : 'no change'}${counts.join('')}`, ...listed];
  });
  return lines.join('\n');
}

function describeTicket(ticket: TouchedTicket): string {
  const { fate, ticketId, status, coach, seat, fromStop, toStop } = ticket;
  return `  ${fate}: ${status} ticket ${ticketId}, coach ${coach} ${seat ?? 'standing'}, stops ${fromStop}-${toStop}`;
}
