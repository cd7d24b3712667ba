import { Inject, Injectable } from '@nestjs/common';
import { type HoldRequest, type Refusal, refuse, type Rider } from '@railseat/contracts';
import type { Stretch } from '@railseat/seating';
import type { Run } from '@railseat/timetable';
import { DateTime } from 'luxon';
import { hash } from 'node:crypto';
import { type Hold, isPayable, ownedAllocations, tripOf } from '../holds/hold';
import type { Ledger } from '../holds/ledger';
import { POLICY, type Policy } from '../policy/policy';

interface Party {
  readonly customerId: string;
  readonly passengers: readonly Rider[];
}

const CUSTOMER_KEY_LENGTH = 23;

/** One longer than a document's hash, so that the two can never be the same. */
function keyOf(customerId: string): string {
  return hash('sha256', customerId, 'base64url').slice(0, CUSTOMER_KEY_LENGTH);
}

/** The rules about who may buy: real names, and each customer's limits. */
@Injectable()
export class HolderRules {
  private today = { fromMs: 0, toMs: 0 };

  constructor(@Inject(POLICY) private readonly policy: Policy) {}

  /** Must come before any other call about these parties. */
  lock(ledger: Ledger, parties: readonly Party[]): Promise<void> {
    return ledger.holders.lock(
      parties.flatMap((party) => [
        keyOf(party.customerId),
        ...party.passengers.map((rider) => rider.documentHash),
      ]),
    );
  }

  limitRefusal(ledger: Ledger, customerId: string): Refusal | undefined {
    const { unpaidOrders, cancellationsPerDay } = this.policy.limits;
    const holds = this.countedHolds(ledger, keyOf(customerId));
    const unpaid = holds.filter((hold) => hold.status === 'held');
    if (holds.length - unpaid.length >= cancellationsPerDay) {
      return refuse(
        'cancellation-limit',
        `After ${cancellationsPerDay} cancellations, ordering is closed for the day`,
      );
    }
    if (unpaid.length < unpaidOrders) return undefined;
    return refuse('unpaid-limit', 'Pay or cancel an unpaid order first', {
      orderIds: unpaid.map((hold) => hold.id),
    });
  }

  /** Says who has another journey at the time, but nothing of it, as it may be another customer's. */
  conflictRefusal(
    ledger: Ledger,
    request: Stretch & Pick<HoldRequest, 'passengers' | 'replaces'>,
    run: Run,
  ): Refusal | undefined {
    const [leavesMs, arrivesMs] = [
      run.departureMs(request.fromStop),
      run.arrivalMs(request.toStop),
    ];
    const conflicting = request.passengers.findIndex(
      ({ documentHash }, position, riders) =>
        riders.findIndex((other) => other.documentHash === documentHash) < position ||
        journeysOf(ledger, documentHash).some(
          (other) =>
            other.hold.id !== request.replaces?.id &&
            other.leavesMs < arrivesMs &&
            leavesMs < other.arrivesMs,
        ),
    );
    if (conflicting < 0) return undefined;
    const detail = 'has another ticket for a journey at this time';
    const pointer = request.replaces ? '/ticketIds' : `/passengers/${conflicting}/documentId`;
    return refuse('journey-conflict', `A passenger ${detail}`, { errors: [{ pointer, detail }] });
  }

  /** Lists a new hold under its passengers and its customer, and drops the holds that no longer count. */
  record(ledger: Ledger, hold: Hold): void {
    for (const documentHash of new Set(
      hold.terms.allocations.map((allocation) => allocation.documentHash),
    )) {
      const others = journeysOf(ledger, documentHash).map((journey) => journey.hold);
      ledger.holders.set(documentHash, [...others, hold]);
    }
    if (hold.kind === 'change') return;
    const key = keyOf(hold.terms.customerId);
    ledger.holders.set(key, [...this.countedHolds(ledger, key), hold]);
  }

  /** Writes the customer's row, so that a rule that counts other things is guarded by it too. */
  touch(ledger: Ledger, customerId: string): void {
    const key = keyOf(customerId);
    ledger.holders.set(key, this.countedHolds(ledger, key));
  }

  /** Those that are unpaid, and those that the customer cancelled today. */
  private countedHolds({ holders, nowMs }: Ledger, key: string): Hold[] {
    return holders
      .holdsOf(key)
      .filter(
        (hold) =>
          isPayable(hold, nowMs) ||
          (hold.terms.cancelledAtMs ?? -Infinity) >= this.dayStartMs(nowMs),
      );
  }

  private dayStartMs(nowMs: number): number {
    if (nowMs < this.today.fromMs || nowMs >= this.today.toMs) {
      const start = DateTime.fromMillis(nowMs, { zone: this.policy.limits.timeZone }).startOf(
        'day',
      );
      this.today = { fromMs: start.toMillis(), toMs: start.plus({ days: 1 }).toMillis() };
    }
    return this.today.fromMs;
  }
}

interface Journey {
  readonly hold: Hold;
  readonly leavesMs: number;
  readonly arrivesMs: number;
}

/** The journeys that a passenger has yet to finish, at the times that they now have. */
function journeysOf({ holders, timetable, nowMs }: Ledger, documentHash: string): Journey[] {
  return holders.holdsOf(documentHash).flatMap((hold) => {
    if (hold.status !== 'confirmed' && !isPayable(hold, nowMs)) return [];
    const owned = ownedAllocations(hold).find(
      (allocation) => allocation.documentHash === documentHash,
    );
    const run = timetable.run(hold.runId);
    if (!owned || !run) return [];
    const { fromStop, toStop } = tripOf(hold, owned.passenger);
    const arrivesMs = run.arrivalMs(toStop);
    return arrivesMs > nowMs ? { hold, leavesMs: run.departureMs(fromStop), arrivesMs } : [];
  });
}
