import {
  type ChangeTerms,
  fareOf,
  invalid,
  isRefusal,
  type Refusal,
  type Replaced,
} from '@railseat/contracts';
import type { Run } from '@railseat/timetable';
import { type Allocation, type Hold, ownedAllocations } from '../holds/hold';
import type { Ledger } from '../holds/ledger';
import { changeFee } from '../policy/fees';
import type { Policy } from '../policy/policy';
import { type PaidTrip, paidTrip } from './paid-trips';

// A change is a hold of its own. The old seats are kept until it is confirmed.

function oldTrips(ledger: Ledger, { change }: Policy, replaces: Replaced): (PaidTrip | Refusal)[] {
  return replaces.passengers.map((passenger) =>
    paidTrip(ledger, replaces.id, passenger, change.closesMinutes),
  );
}

export function changeRefusal(
  ledger: Ledger,
  policy: Policy,
  replaces: Replaced,
  run: Run,
): Refusal | undefined {
  const refusal = oldTrips(ledger, policy, replaces).find(isRefusal);
  if (refusal || ledger.hold(replaces.id)?.terms.currency === run.currency) return refusal;
  return invalid([{ pointer: '/runId', detail: 'must be sold in the currency of the order' }]);
}

/** A change cannot be finished once the old ticket could no longer be changed. */
export function payableUntilMs(ledger: Ledger, policy: Policy, replaces: Replaced): number {
  const trips = oldTrips(ledger, policy, replaces) as PaidTrip[];
  return Math.min(...trips.map((trip) => trip.departureMs)) - policy.change.closesMinutes * 60_000;
}

/** For a change that `changeRefusal` has let through. */
export function changeTermsOf(
  ledger: Ledger,
  policy: Policy,
  {
    replaces,
    run,
    allocations,
  }: { replaces: Replaced; run: Run; allocations: readonly Allocation[] },
): ChangeTerms {
  const newDate = run.boardingDate(allocations[0]?.fromStop ?? 0);
  let [fee, difference] = [0, 0];
  for (const [at, old] of (oldTrips(ledger, policy, replaces) as PaidTrip[]).entries()) {
    const newFare = fareOf(
      allocations.filter(({ passenger }) => passenger === replaces.passengers[at]),
    );
    const toLaterDate = newDate > old.run.boardingDate(old.fromStop);
    fee += changeFee(policy, {
      oldFare: old.fare,
      newFare,
      toLaterDate,
      msToDeparture: old.departureMs - ledger.nowMs,
    });
    difference += newFare - old.fare;
  }
  return { replaces, fee, balance: difference + fee };
}

/** Marks the old seats as being changed. A change with nothing to pay is complete at once. */
export function beginChange(ledger: Ledger, change: Hold): void {
  const old = replacedBy(ledger, change);
  if (!old) throw new Error(`Change ${change.id} replaces nothing`);
  for (const allocation of old.allocations) allocation.changeId = change.id;
  ledger.touch(old.hold);
  if ((change.terms.change?.balance ?? 0) <= 0) completeChange(ledger, change);
}

/** Swaps the seats. If the old ones have gone meanwhile, as with a cancelled run, it is cancelled. */
export function completeChange(ledger: Ledger, change: Hold, paymentId?: string): void {
  const old = replacedBy(ledger, change);
  if (!old) {
    ledger.release(change, 'cancelled');
    return;
  }
  ledger.giveBack(old.hold, old.allocations, () => ({
    reason: 'changed',
    fee: 0,
    operationId: change.id,
  }));
  ledger.confirm(change, paymentId);
}

function replacedBy(
  ledger: Ledger,
  change: Hold,
): { hold: Hold; allocations: Allocation[] } | undefined {
  const replaces = change.terms.change?.replaces;
  const hold = replaces && ledger.hold(replaces.id);
  if (!hold) return undefined;
  const allocations = ownedAllocations(hold).filter(({ passenger }) =>
    replaces.passengers.includes(passenger),
  );
  const allOwned =
    new Set(allocations.map(({ passenger }) => passenger)).size === replaces.passengers.length;
  return allOwned ? { hold, allocations } : undefined;
}
