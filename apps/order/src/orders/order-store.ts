import { Injectable } from '@nestjs/common';
import type { HoldView } from '@railseat/contracts';
import { appendEvents, Database, errorCodeOf, type Sql } from '@railseat/mysql';
import { Batcher, Clock } from '@railseat/runtime';
import { insertPayments, updatePayments, writeRefunds } from '../payments/payment-rows';
import type { Order, OrderContents, Passenger } from './order';
import { OrderEdit } from './order-edit';
import { creationEvents, logEvents } from './order-events';
import {
  ABANDONED,
  insertOrders,
  readOrders,
  readStatuses,
  type StoredOrder,
  updateOrders,
} from './order-rows';
import { statusOf } from './tickets';

interface EditRequest {
  readonly id: string;
  readonly change: (edit: OrderEdit) => unknown;
}

export interface Edited<Result> {
  readonly order: Order;
  readonly result: Result;
}

/** Reads and writes single orders, each kind of work in batches. */
@Injectable()
export class OrderStore {
  private readonly reads = new Batcher({
    name: 'order reads',
    run: (ids: string[]) => this.findAll(ids),
  });
  private readonly inserts = new Batcher({
    name: 'order inserts',
    run: (orders: Order[]) => this.insertAll(orders),
  });
  private readonly edits = new Batcher({
    name: 'order edits',
    run: (edits: EditRequest[]) => this.editAll(edits),
  });

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  find(id: string): Promise<StoredOrder | undefined> {
    return this.reads.submit(id);
  }

  /** Commits a new order with its events. Gives undefined if the id was already taken. */
  async create(
    customerId: string,
    passengers: readonly Passenger[],
    hold: HoldView,
  ): Promise<Order | undefined> {
    const contents: OrderContents = { version: 1, passengers, holds: [hold] };
    const status = statusOf(contents.holds);
    const order = { id: hold.id, customerId, status, contents, payments: [], refunds: [] };
    return (await this.inserts.submit(order)) ? order : undefined;
  }

  /**
   * Changes an order under its lock, or gives undefined if there is none. `change` may run more
   * than once, and must have no effect outside its edit.
   */
  edit<Result>(
    id: string,
    change: (edit: OrderEdit) => Result,
  ): Promise<Edited<Result> | undefined> {
    return this.edits.submit({ id, change }) as Promise<Edited<Result> | undefined>;
  }

  private async findAll(ids: readonly string[]): Promise<(StoredOrder | undefined)[]> {
    // Most reads are for a new key and find nothing, which needs no snapshot.
    const taken = [...(await readStatuses(this.database, ids)).keys()];
    if (taken.length === 0) return ids.map(() => undefined);
    const stored = await this.database.snapshot((session) => readOrders(session, taken));
    return ids.map((id) => stored.get(id));
  }

  private async insertAll(orders: readonly Order[]): Promise<boolean[]> {
    const fresh = new Map(orders.toReversed().map((order) => [order.id, order]));
    while (fresh.size > 0) {
      try {
        await this.commitNew(orders.filter((order) => fresh.get(order.id) === order));
        break;
      } catch (error) {
        if (errorCodeOf(error) !== 'ER_DUP_ENTRY') throw error;
        const taken = await readStatuses(this.database, [...fresh.keys()]);
        if (taken.size === 0) throw error;
        for (const id of taken.keys()) fresh.delete(id);
      }
    }
    return orders.map((order) => fresh.get(order.id) === order);
  }

  private async commitNew(orders: readonly Order[]): Promise<void> {
    const nowMs = this.clock.now();
    const events = orders.flatMap(creationEvents);
    await this.database.transaction(async (session) => {
      session.deferWrites();
      await insertOrders(session, orders, nowMs);
      await appendEvents(session, events, nowMs);
    });
    logEvents(events);
  }

  private async editAll(
    requests: readonly EditRequest[],
  ): Promise<(Edited<unknown> | undefined)[]> {
    const ids = requests.map((request) => request.id);
    const committed = await this.database.transaction(async (session) => {
      const stored = await readOrders(session, ids, 'FOR UPDATE');
      const nowMs = this.clock.now();
      const edits = new Map<string, OrderEdit>();
      for (const [id, order] of stored) {
        if (order !== ABANDONED) edits.set(id, new OrderEdit(order, nowMs));
      }
      const results = requests.map(({ id, change }) => {
        const edit = edits.get(id);
        return edit && { order: edit.order, result: change(edit) };
      });
      const changed = [...edits.values()].filter((edit) => edit.changed);
      session.deferWrites();
      await save(session, changed, nowMs);
      return { results, changed };
    });
    logEvents(committed.changed.flatMap((edit) => edit.events));
    return committed.results;
  }
}

async function save(sql: Sql, edits: readonly OrderEdit[], nowMs: number): Promise<void> {
  await updateOrders(
    sql,
    edits.map((edit) => edit.order),
    nowMs,
  );
  await insertPayments(
    sql,
    edits.flatMap((edit) => [...edit.newPayments]),
  );
  await updatePayments(
    sql,
    edits.flatMap((edit) => [...edit.changedPayments]),
  );
  await writeRefunds(
    sql,
    edits.flatMap((edit) => [...edit.changedRefunds]),
  );
  await appendEvents(
    sql,
    edits.flatMap((edit) => edit.events),
    nowMs,
  );
}
