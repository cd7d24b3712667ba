import { Injectable } from '@nestjs/common';
import { type HoldDecision, type HoldRef, type HoldView, isRefusal } from '@railseat/contracts';
import { Database } from '@railseat/mysql';
import { Clock, Unavailable } from '@railseat/runtime';
import type { Order } from '../orders/order';
import { ABANDONED, insertTombstones, readStatuses } from '../orders/order-rows';
import { OrderStore } from '../orders/order-store';
import { TicketService } from '../ticket-service/ticket-service';
import { followHold, followLostHold } from './follow-hold';
import { nextDecisions } from './lifecycle';

/** Brings orders and their holds into agreement. Requests and the sweep take the same steps. */
@Injectable()
export class Settler {
  constructor(
    private readonly store: OrderStore,
    private readonly ticket: TicketService,
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  /** Asks `ticket` for what the order is waiting on, and records the answer. */
  async settle(order: Order): Promise<Order> {
    const decisions = nextDecisions(order, this.clock.now());
    if (decisions.length === 0) return order;
    const holds = await Promise.all(decisions.map((decision) => this.decide(decision)));
    const lost = decisions.filter((_, index) => !holds[index]).map(({ id }) => id);
    return this.follow(
      order,
      holds.filter((hold) => hold !== undefined),
      lost,
    );
  }

  /** Records views of an order's holds, and the holds that `ticket` does not have. */
  async follow<Known extends { id: string }>(
    order: Known,
    holds: readonly HoldView[],
    lostHoldIds: readonly string[] = [],
  ): Promise<Order | Known> {
    const edited = await this.store.edit(order.id, (edit) => {
      for (const hold of holds) followHold(edit, hold);
      for (const holdId of lostHoldIds) followLostHold(edit, holdId);
    });
    return edited?.order ?? order;
  }

  /** Releases those of the holds that have no order, once a tombstone ensures that none can come. */
  async releaseOrphans(holds: readonly HoldRef[]): Promise<void> {
    const orphans = await this.withoutOrder(holds);
    await insertTombstones(
      this.database,
      orphans.map((hold) => hold.id),
    );
    // An order may have got in just before its tombstone.
    const abandoned = await this.withoutOrder(orphans);
    await Promise.all(
      abandoned.map(({ id, runId }) => this.decide({ id, runId, action: 'abandon' })),
    );
  }

  async withoutOrder<Hold extends HoldRef>(holds: readonly Hold[]): Promise<Hold[]> {
    const statuses = await readStatuses(
      this.database,
      holds.map((hold) => hold.id),
    );
    return holds.filter((hold) => (statuses.get(hold.id) ?? ABANDONED) === ABANDONED);
  }

  private async decide(decision: HoldDecision): Promise<HoldView | undefined> {
    const answer = await this.ticket.decide(decision);
    if (!isRefusal(answer)) return answer;
    if (answer.refused === 'not-found') return undefined;
    throw new Unavailable(answer.detail);
  }
}
