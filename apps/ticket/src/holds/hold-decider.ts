import { Injectable } from '@nestjs/common';
import { type HoldDecision, type HoldView, type Refusal, refuse } from '@railseat/contracts';
import { Batcher } from '@railseat/runtime';
import { completeChange } from '../booking/changes';
import { loadForReturn } from '../booking/paid-trips';
import type { Hold } from './hold';
import { viewOf } from './hold-view';
import { Inventory } from './inventory';
import type { Ledger } from './ledger';

/** Settles the race between paying, cancelling and expiry. The answer says which one won. */
@Injectable()
export class HoldDecider {
  private readonly batcher = new Batcher({
    name: 'decisions',
    run: (decisions: HoldDecision[]) => this.decideBatch(decisions),
  });

  constructor(private readonly inventory: Inventory) {}

  decide(decision: HoldDecision): Promise<HoldView | Refusal> {
    return this.batcher.submit(decision);
  }

  private decideBatch(decisions: readonly HoldDecision[]): Promise<(HoldView | Refusal)[]> {
    return this.inventory.change(async (ledger) => {
      await ledger.lockRuns(decisions.map((decision) => decision.runId));
      await ledger.loadHolds(decisions.map((decision) => decision.id));
      await loadForReturn(
        ledger,
        decisions.flatMap(({ id }) => ledger.hold(id)?.terms.change?.replaces ?? []),
      );
      return decisions.map((decision) => {
        const hold = ledger.hold(decision.id);
        if (!hold) return refuse('not-found', 'No hold has this id');
        if (hold.status === 'held') carryOut(ledger, hold, decision);
        return viewOf(hold, ledger.timetable);
      });
    });
  }
}

function carryOut(ledger: Ledger, hold: Hold, decision: HoldDecision): void {
  if (ledger.nowMs >= hold.terms.expiresAtMs) {
    ledger.release(hold, 'expired');
  } else if (decision.action === 'confirm') {
    if (hold.kind === 'change') completeChange(ledger, hold, decision.paymentId);
    else ledger.confirm(hold, decision.paymentId);
  } else if (decision.action !== 'expire') {
    if (decision.action === 'cancel') hold.terms.cancelledAtMs = ledger.nowMs;
    ledger.release(hold, 'cancelled');
  }
}
