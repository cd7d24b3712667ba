import { Injectable } from '@nestjs/common';
import {
  type HoldRequest,
  isRefusal,
  KEY_REUSED,
  type OrderView,
  type Refusal,
  refuse,
} from '@railseat/contracts';
import { readSettings, setting, Unavailable } from '@railseat/runtime';
import { Counter } from 'prom-client';
import { TicketService } from '../ticket-service/ticket-service';
import { Documents } from './documents';
import type { Passenger } from './order';
import { digestOf, orderIdOf } from './order-id';
import { ABANDONED } from './order-rows';
import { OrderStore } from './order-store';
import { viewOf } from './order-view';
import type { OrderRequest } from './order.requests';

/** Each attempt before the last was a failure that took many seconds to clear up. */
const MAX_ATTEMPTS = 50;
const MAX_DEADLINE_SECONDS = 86_400;

const outcomes = new Counter({
  name: 'railseat_orders_total',
  help: 'Tries to order, by how they ended',
  labelNames: ['outcome'],
});

/** A request whose documents are hashed and masked. It survives JSON. */
export interface PreparedOrder {
  readonly key: string;
  readonly passengers: readonly Passenger[];
  readonly hold: Omit<HoldRequest, 'id'>;
}

export type Placement = { readonly body: OrderView; readonly replayed: boolean } | Refusal;

/** Creates orders. Every step is safe to repeat, so a retry finishes what was cut off. */
@Injectable()
export class OrderPlacer {
  private readonly deadlineSeconds = readSettings({
    queueDeadlineSeconds: setting.integer(1, MAX_DEADLINE_SECONDS).default(60),
  }).queueDeadlineSeconds;

  constructor(
    private readonly store: OrderStore,
    private readonly ticket: TicketService,
    private readonly documents: Documents,
  ) {}

  prepare(
    customerId: string,
    key: string,
    request: OrderRequest,
    requestId: string,
  ): PreparedOrder {
    const { runId, fromStop, toStop, expectedTotal, allowSeatChanges } = request;
    const { passengers, riders } = this.documents.partyOf(request.passengers);
    const terms = [expectedTotal?.amount, expectedTotal?.currency, allowSeatChanges ?? false];
    const fingerprint = digestOf(runId, fromStop, toStop, passengers, riders, terms);
    const hold = {
      runId,
      fromStop,
      toStop,
      customerId,
      fingerprint,
      requestId,
      passengers: riders,
      expectedTotal,
      allowSeatChanges,
    };
    return { key, passengers, hold };
  }

  async place(prepared: PreparedOrder): Promise<Placement> {
    try {
      const placement = await this.tryToPlace(prepared);
      const outcome = isRefusal(placement)
        ? placement.refused
        : placement.replayed
          ? 'replayed'
          : 'created';
      outcomes.inc({ outcome });
      return placement;
    } catch (error) {
      outcomes.inc({ outcome: error instanceof Unavailable ? 'unavailable' : 'internal' });
      throw error;
    }
  }

  private async tryToPlace(prepared: PreparedOrder): Promise<Placement> {
    for (;;) {
      const found = await this.lookUp(prepared);
      if (typeof found !== 'string') return found;
      const hold = await this.ticket.createHold({ id: found, ...prepared.hold });
      if (isRefusal(hold)) return hold;
      const order = await this.store.create(prepared.hold.customerId, prepared.passengers, hold);
      if (order) return { body: viewOf(order), replayed: false };
    }
  }

  /** For a request that came through Kafka. Past its deadline it gets only what it already has. */
  async placeInTime(prepared: PreparedOrder, sentAtMs: number): Promise<Placement> {
    if (Date.now() - sentAtMs <= this.deadlineSeconds * 1000) return this.place(prepared);
    const detail = `The request was not served within ${this.deadlineSeconds} s`;
    return (await this.earlierAnswer(prepared)) ?? refuse('deadline-passed', detail);
  }

  /** The answer for a key that is used up. */
  async earlierAnswer(prepared: PreparedOrder): Promise<Placement | undefined> {
    const found = await this.lookUp(prepared);
    return typeof found === 'string' ? undefined : found;
  }

  /** Gives the answer if the key is used up, and otherwise the id that its order will have. */
  private async lookUp({ key, hold }: PreparedOrder): Promise<Placement | string> {
    const { customerId, fingerprint } = hold;
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      const id = orderIdOf(customerId, key, attempt);
      const stored = await this.store.find(id);
      if (!stored) return id;
      if (stored === ABANDONED) continue;
      const isSame =
        stored.customerId === customerId && stored.contents.holds[0].fingerprint === fingerprint;
      return isSame ? { body: viewOf(stored), replayed: true } : KEY_REUSED;
    }
    throw new Unavailable('This Idempotency-Key has failed too often. Use another.');
  }
}
