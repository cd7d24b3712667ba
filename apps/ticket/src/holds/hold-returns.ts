import { Inject, Injectable } from '@nestjs/common';
import {
  fareOf,
  isRefusal,
  KEY_REUSED,
  type Refusal,
  type ReturnReceipt,
  type ReturnRequest,
} from '@railseat/contracts';
import { Batcher } from '@railseat/runtime';
import { loadForReturn, type PaidTrip, paidTrip } from '../booking/paid-trips';
import { refundFee } from '../policy/fees';
import { POLICY, type Policy } from '../policy/policy';
import { type Hold } from './hold';
import { viewOf } from './hold-view';
import { Inventory } from './inventory';
import type { Ledger } from './ledger';

type Sums = Pick<ReturnReceipt, 'fee' | 'amount'>;

/** Takes paid seats back for a refund, all of a request or none. */
@Injectable()
export class HoldReturns {
  private readonly batcher = new Batcher({
    name: 'returns',
    run: (requests: ReturnRequest[]) =>
      this.inventory.change(async (ledger) => {
        await loadForReturn(
          ledger,
          requests.flatMap((request) => request.holds),
        );
        return requests.map((request) => this.decide(ledger, request));
      }),
  });

  constructor(
    @Inject(POLICY) private readonly policy: Policy,
    private readonly inventory: Inventory,
  ) {}

  takeBack(request: ReturnRequest): Promise<ReturnReceipt | Refusal> {
    return this.batcher.submit(request);
  }

  private decide(ledger: Ledger, request: ReturnRequest): ReturnReceipt | Refusal {
    const holds = request.holds.flatMap(({ id }) => ledger.hold(id) ?? []);
    const earlier = request.dryRun ? undefined : earlierSums(holds, request);
    const sums = earlier ?? this.carryOut(ledger, request);
    if (isRefusal(sums)) return sums;
    return {
      ...sums,
      holds: holds.map((hold) => viewOf(hold, ledger.timetable)),
      replayed: earlier !== undefined,
    };
  }

  private carryOut(ledger: Ledger, { holds, operationId, dryRun }: ReturnRequest): Sums | Refusal {
    const trips: PaidTrip[] = [];
    for (const { id, passengers } of holds) {
      for (const passenger of passengers) {
        const trip = paidTrip(ledger, id, passenger, this.policy.refund.closesMinutes);
        if (isRefusal(trip)) return trip;
        trips.push(trip);
      }
    }
    const sums = { fee: 0, amount: 0 };
    for (const { hold, allocations, fare, departureMs } of trips) {
      const fee = refundFee(this.policy, fare, departureMs - ledger.nowMs);
      sums.fee += fee;
      sums.amount += fare - fee;
      if (dryRun) continue;
      // The fee is for the whole trip, so it stands on the first of its parts.
      ledger.giveBack(hold, allocations, (part) => ({
        reason: 'refund',
        fee: part === 0 ? fee : 0,
        operationId,
      }));
    }
    return sums;
  }
}

/** What the operation came to, if it has been carried out before. */
function earlierSums(holds: readonly Hold[], request: ReturnRequest): Sums | Refusal | undefined {
  const done = holds.flatMap(({ id, terms }) =>
    terms.allocations
      .filter(({ returned }) => returned?.operationId === request.operationId)
      .map((allocation) => ({ id, allocation })),
  );
  if (done.length === 0) return undefined;
  const doneTrips = new Set(done.map(({ id, allocation }) => `${id} ${allocation.passenger}`));
  const asked = request.holds.flatMap(({ id, passengers }) =>
    passengers.map((passenger) => `${id} ${passenger}`),
  );
  if (asked.length !== doneTrips.size || !asked.every((trip) => doneTrips.has(trip)))
    return KEY_REUSED;
  const fee = done.reduce((sum, { allocation }) => sum + (allocation.returned?.fee ?? 0), 0);
  return { fee, amount: fareOf(done.map(({ allocation }) => allocation)) - fee };
}
