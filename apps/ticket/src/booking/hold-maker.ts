import { Inject, Injectable } from '@nestjs/common';
import {
  fareOf,
  type HoldKind,
  type HoldRequest,
  isRefusal,
  type Refusal,
  refuse,
  type Rider,
} from '@railseat/contracts';
import { meets, type Placement } from '@railseat/seating';
import type { Run } from '@railseat/timetable';
import { type Allocation, type Hold, placedOn } from '../holds/hold';
import type { Ledger } from '../holds/ledger';
import { fareFor } from '../policy/fees';
import { POLICY, type Policy } from '../policy/policy';
import { beginChange, changeRefusal, changeTermsOf, payableUntilMs } from './changes';
import { HolderRules } from './holder-rules';
import { SaleRules } from './sale-rules';
import { SeatPicker } from './seat-picker';

export interface Sale {
  readonly kind: HoldKind;
  readonly request: HoldRequest;
  readonly run: Run;
  /** Seats that are free and were chosen beforehand. Without them, it chooses. */
  readonly placements?: readonly Placement[];
}

/** Turns an admitted request into a hold, under the locks of its run and its holders. */
@Injectable()
export class HoldMaker {
  constructor(
    @Inject(POLICY) private readonly policy: Policy,
    private readonly saleRules: SaleRules,
    private readonly holderRules: HolderRules,
    private readonly picker: SeatPicker,
  ) {}

  make(ledger: Ledger, sale: Sale): Hold | Refusal {
    const { kind, request, run } = sale;
    const refusal =
      (kind === 'order' ? this.holderRules.limitRefusal(ledger, request.customerId) : undefined) ??
      (request.replaces && changeRefusal(ledger, this.policy, request.replaces, run)) ??
      this.holderRules.conflictRefusal(ledger, request, run);
    if (refusal) return refusal;
    const placements =
      sale.placements ?? this.picker.pick(run, ledger.occupancyOf(run.id), request);
    if (isRefusal(placements)) return placements;
    const hold = this.draft(ledger, sale, placements);
    const priceChanged = priceRefusal(request, hold);
    if (priceChanged || request.dryRun) return priceChanged ?? hold;

    // Everything is checked; only writes follow.
    ledger.add(hold);
    this.holderRules.record(ledger, hold);
    if (kind === 'change') beginChange(ledger, hold);
    if (kind !== 'order') ledger.notify(hold);
    return hold;
  }

  private draft(
    ledger: Ledger,
    { kind, request, run }: Sale,
    placements: readonly Placement[],
  ): Hold {
    const { id, customerId, fingerprint, replaces } = request;
    const allocations = placements.map((placement) => this.allocationOf(request, run, placement));
    const expiresAtMs = this.saleRules.expiresAtMs(run, request.fromStop, ledger.nowMs);
    const terms = {
      customerId,
      fingerprint,
      requestId: request.requestId,
      currency: run.currency,
      expiresAtMs: replaces
        ? Math.min(expiresAtMs, payableUntilMs(ledger, this.policy, replaces))
        : expiresAtMs,
      allocations,
      change: replaces && changeTermsOf(ledger, this.policy, { replaces, run, allocations }),
    };
    return {
      id,
      runId: run.id,
      kind,
      status: 'held',
      version: 1,
      createdAtMs: ledger.nowMs,
      terms,
    };
  }

  /** One who changes seats pays the through fare, shared between the parts by their legs. */
  private allocationOf(
    request: HoldRequest,
    run: Run,
    { traveller, seat, fromStop, toStop }: Placement,
  ): Allocation {
    const { documentHash, type, wish } = request.passengers[traveller] as Rider;
    const adultFare = run.price(request, seat.class, seat.berth);
    if (adultFare === undefined) throw new Error(`Seat ${seat.index} of ${run.id} has no fare`);
    const fare = fareFor(this.policy, type, adultFare);
    const fareUpTo = (stop: number): number =>
      Math.round((fare * (stop - request.fromStop)) / (request.toStop - request.fromStop));
    return {
      passenger: request.replaces?.passengers[traveller] ?? traveller,
      documentHash,
      fromStop,
      toStop,
      amount: fareUpTo(toStop) - fareUpTo(fromStop),
      wishMet: wish && meets(seat, wish),
      ...placedOn(seat),
    };
  }
}

function priceRefusal({ expectedTotal }: HoldRequest, { terms }: Hold): Refusal | undefined {
  if (!expectedTotal) return undefined;
  const total = { amount: fareOf(terms.allocations), currency: terms.currency };
  if (total.amount === expectedTotal.amount && total.currency === expectedTotal.currency)
    return undefined;
  return refuse(
    'price-changed',
    `The total is ${total.amount} in minor units of ${total.currency}`,
    { total },
  );
}
