import { Injectable } from '@nestjs/common';
import { isRefusal, KEY_REUSED, type OrderView, type Refusal } from '@railseat/contracts';
import type { Idempotent } from '@railseat/http';
import { Unavailable } from '@railseat/runtime';
import { TicketService } from '../ticket-service/ticket-service';
import { Documents } from './documents';
import { digestOf, orderIdOf } from './order-id';
import { ABANDONED } from './order-rows';
import { OrderStore } from './order-store';
import { viewOf } from './order-view';
import type { OrderRequest } from './order.requests';

/** Each attempt before the last was a failure that took many seconds to clear up. */
const MAX_ATTEMPTS = 50;

/** Creates orders. Every step is safe to repeat, so a retry finishes what was cut off. */
@Injectable()
export class OrderPlacer {
  constructor(
    private readonly store: OrderStore,
    private readonly ticket: TicketService,
    private readonly documents: Documents,
  ) {}

  async place(
    customerId: string,
    key: string,
    request: OrderRequest,
  ): Promise<Idempotent<OrderView> | Refusal> {
    const { runId, fromStop, toStop, expectedTotal, allowSeatChanges } = request;
    const { passengers, riders } = this.documents.partyOf(request.passengers);
    const terms = [expectedTotal?.amount, expectedTotal?.currency, allowSeatChanges ?? false];
    const fingerprint = digestOf(runId, fromStop, toStop, passengers, riders, terms);

    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      const id = orderIdOf(customerId, key, attempt);
      let stored = await this.store.find(id);
      if (!stored) {
        const hold = await this.ticket.createHold({
          id,
          runId,
          fromStop,
          toStop,
          customerId,
          fingerprint,
          passengers: riders,
          expectedTotal,
          allowSeatChanges,
        });
        if (isRefusal(hold)) return hold;
        const order = await this.store.create(customerId, passengers, hold);
        if (order) return { body: viewOf(order), replayed: false };
        stored = await this.store.find(id);
      }
      if (!stored || stored === ABANDONED) continue;
      const isSame =
        stored.customerId === customerId && stored.contents.holds[0].fingerprint === fingerprint;
      return isSame ? { body: viewOf(stored), replayed: true } : KEY_REUSED;
    }
    throw new Unavailable('This Idempotency-Key has failed too often. Use another.');
  }
}
