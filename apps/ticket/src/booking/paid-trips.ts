import { type HoldRef, type Refusal, refuse } from '@railseat/contracts';
import type { Run } from '@railseat/timetable';
import { type Hold, isPayable, type Trip, tripOf } from '../holds/hold';
import type { Ledger } from '../holds/ledger';

/** A trip that can be given up, for a refund or a change. */
export interface PaidTrip extends Trip {
  readonly hold: Hold;
  readonly run: Run;
  readonly departureMs: number;
}

/** Locks and loads holds, and the changes that are under way on them. */
export async function loadForReturn(ledger: Ledger, holds: readonly HoldRef[]): Promise<void> {
  if (holds.length === 0) return;
  await ledger.lockRuns(holds.map((hold) => hold.runId));
  await ledger.loadHolds(holds.map((hold) => hold.id));
  const allocations = holds.flatMap(({ id }) => ledger.hold(id)?.terms.allocations ?? []);
  await ledger.glanceAtHolds(allocations.flatMap((allocation) => allocation.changeId ?? []));
}

export function paidTrip(
  ledger: Ledger,
  holdId: string,
  passenger: number,
  closesMinutes: number,
): PaidTrip | Refusal {
  const hold = ledger.hold(holdId);
  const trip = hold && tripOf(hold, passenger);
  const [first] = trip?.allocations ?? [];
  if (first?.returned?.reason === 'changed')
    return refuse('already-changed', 'The ticket has been changed for another');
  if (hold?.status !== 'confirmed' || !trip || !first || first.returned) {
    return refuse('ticket-not-issued', 'Only an issued ticket can be refunded or changed');
  }
  const change = first.changeId === undefined ? undefined : ledger.glance(first.changeId);
  if (change && isPayable(change, ledger.nowMs)) {
    return refuse('change-pending', 'Pay or cancel the change first', { changeId: change.id });
  }
  const run = ledger.timetable.run(hold.runId);
  const departureMs = run?.departureMs(trip.fromStop) ?? -Infinity;
  if (!run || ledger.nowMs >= departureMs - closesMinutes * 60_000) {
    return refuse('too-late', 'It is too late to refund or change this ticket');
  }
  return { ...trip, hold, run, departureMs };
}
