import { INVENTORY_TOPIC, type RunOutcome, type TouchedTicket } from '@railseat/contracts';
import { groupBy } from '@railseat/runtime';
import { type Changes, noChanges, record, type Run, type RunControls } from '@railseat/timetable';
import { randomUUID } from 'node:crypto';
import { type Allocation, type Hold, placedOn } from '../holds/hold';
import type { Ledger } from '../holds/ledger';
import { runChangedEvent } from '../timetable/staging';
import type { Fate, Plan } from './plans/plan';
import { ticketOf } from './run-tickets';

export interface RunPlan extends Plan {
  /** As it is before the plan. */
  readonly run: Run;
}

export function changesOf(plans: readonly RunPlan[]): Changes {
  const changes = noChanges();
  for (const { run, controls, pin } of plans) {
    record(changes.controls, run.id, run.controls, tidied(controls));
    if (pin && changes.controls.has(run.id)) changes.pins.set(run.id, pin);
  }
  return changes;
}

/** Must be called before the plan is carried out. */
export function outcomeOf(plan: RunPlan): RunOutcome {
  const { run, seats, fates = [] } = plan;
  const tickets = fates.map(({ hold, allocation, to }): TouchedTicket =>
    Object.assign(
      ticketOf(hold, allocation),
      typeof to === 'string'
        ? { fate: to }
        : { fate: 'moved' as const, movedTo: { coach: to.coach, seat: to.label } },
    ),
  );
  const count = (fate: TouchedTicket['fate']): number =>
    tickets.filter((ticket) => ticket.fate === fate).length;
  const counts = { kept: count('kept'), moved: count('moved'), unseated: count('unseated') };
  const changed = changesOf([plan]).controls.size + counts.moved + counts.unseated > 0;
  return { runId: run.id, train: run.train, date: run.date, changed, seats, ...counts, tickets };
}

/** Moves and refunds the plan's tickets, and announces it. The ledger has the new timetable. */
export async function carryOut(ledger: Ledger, plan: RunPlan, reason?: string): Promise<void> {
  const { run, controls, pin, fates = [], cause = '' } = plan;
  const told = reason ? `${cause}: ${reason}` : cause;
  const moves = new Map<Hold, Allocation[]>();
  const touched = groupBy(
    fates.filter(({ to }) => to !== 'kept'),
    ({ hold }) => hold,
  );
  for (const [hold, ofHold] of touched) {
    const unseated = ofHold
      .filter(({ to }) => to === 'unseated')
      .map(({ allocation }) => allocation);
    if (unseated.length === 0) moves.set(hold, movedAllocations(hold, ofHold));
    else if (hold.status === 'held') ledger.release(hold, 'cancelled');
    else ledger.giveBack(hold, unseated, () => ({ reason: 'disruption', fee: 0 }));
    ledger.disrupt(hold, told);
  }
  ledger.reseat(moves);
  await endChangesOf(ledger, fates, told);
  ledger.freedRunIds.add(run.id);

  const now = ledger.timetable.run(run.id);
  if (pin && now) ledger.announce(runChangedEvent(now, ledger.timetable.revision, ['coaches']));
  if (controls.cancelledAtMs === run.controls?.cancelledAtMs) return;
  const payload = { runId: run.id, train: run.train, date: run.date, reason };
  ledger.announce({
    id: randomUUID(),
    topic: INVENTORY_TOPIC,
    key: run.id,
    type: 'run.cancelled',
    payload,
  });
}

function movedAllocations({ terms }: Hold, fates: readonly Fate[]): Allocation[] {
  return terms.allocations.map((allocation) => {
    const to = fates.find((fate) => fate.allocation === allocation)?.to;
    // The wish itself is not kept, so nothing can be said of it for the new seat.
    return typeof to === 'object'
      ? { ...allocation, ...placedOn(to), wishMet: undefined }
      : allocation;
  });
}

/** An unpaid change of a refunded ticket can never complete, so its seats are freed at once. */
async function endChangesOf(ledger: Ledger, fates: readonly Fate[], told: string): Promise<void> {
  const ids = fates.flatMap(
    ({ allocation, to }) => (to === 'unseated' && allocation.changeId) || [],
  );
  await ledger.glanceAtHolds(ids);
  const pendingIds = [...new Set(ids)].filter((id) => ledger.glance(id)?.status === 'held');
  await ledger.lockRuns(pendingIds.flatMap((id) => ledger.glance(id)?.runId ?? []));
  await ledger.loadHolds(pendingIds);
  for (const change of pendingIds.flatMap((id) => ledger.hold(id) ?? [])) {
    ledger.release(change, 'cancelled');
    ledger.disrupt(change, told);
  }
}

/** Without what is unset or empty, and in a fixed order, so that equal controls have equal JSON. */
function tidied(controls: RunControls): RunControls | undefined {
  const set = Object.entries(controls).filter(([, value]: [string, unknown]) =>
    Array.isArray(value) ? value.length > 0 : value !== undefined,
  );
  return set.length > 0 ? Object.fromEntries(set.sort(([a], [b]) => (a < b ? -1 : 1))) : undefined;
}
