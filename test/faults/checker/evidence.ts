import type { Pool } from 'mysql2/promise';

export type Operation =
  | 'search'
  | 'order'
  | 'show'
  | 'pay'
  | 'cancel'
  | 'refund'
  | 'change'
  | 'join'
  | 'withdraw'
  | 'block'
  | 'unblock';

/** One request with all its retries. Times are by the services' clock. */
export interface Call {
  operation: Operation;
  actor: string;
  orderId?: string;
  key?: string;
  request?: any;
  overKafka?: boolean;
  startMs: number;
  /** Infinite while the outcome is unknown. */
  endMs: number;
  /** Status 0 is no answer. */
  attempts: { status: number; hasRetryAfter: boolean; tookMs: number }[];
  outcome: 'succeeded' | 'refused' | 'unknown';
  answer?: any;
}

export interface Train {
  number: string;
  runId: string;
  stopCount: number;
  /** By class. */
  seats: Record<string, number>;
}

export interface Hold {
  id: string;
  runId: string;
  kind: string;
  status: string;
  version: number;
  createdAt: Date;
  terms: any;
}

export interface Event {
  id: string;
  key: string;
  type: string;
  payload: string;
}

export interface Order {
  id: string;
  customerId: string;
  status: string;
  contents: any;
  payments: any[];
  refunds: any[];
  events: (Event & { createdAt: Date })[];
}

/** Both databases at one moment. */
export interface Stored {
  holds: Hold[];
  pages: { runId: string; page: number; version: number; masks: Buffer }[];
  orders: Order[];
  outbox: Event[];
}

export interface Evidence extends Stored {
  trains: readonly Train[];
  calls: readonly Call[];
  /** Order ids. Unlike `calls` it is taken after the rows were read, so it has all that they show. */
  askedToCancel: ReadonlySet<string | undefined>;
  /** Customers who were served between a backup and its restore. What they were told is void. */
  forgotten: ReadonlySet<string>;
  /** By key, in the order of the topic, with repeats. */
  delivered: ReadonlyMap<string, readonly Event[]>;
  /** Each run's hash in Redis, or undefined if Redis could not be read. */
  cached: Map<string, Record<string, Buffer> | undefined>;
  /** What each copy of `ticket` says is free. */
  offered: { copy: string; runId: string; pairs: any[] | undefined }[];
}

/** Everything about these runs, and the customers and keys whose names have this prefix. */
export async function readStored(pool: Pool, runIds: string[], prefix: string): Promise<Stored> {
  const ofOrders = (table: string, column: string) =>
    `FROM railseat_order.${table} t JOIN railseat_order.orders o ON o.id = t.${column}
     WHERE o.customer_id LIKE :like ORDER BY t.seq`;
  const event = 'event_id AS id, event_key AS `key`, type, payload';
  const [results] = await pool.query<any[]>(
    {
      namedPlaceholders: true,
      sql: `START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY;
      SELECT id, run_id AS runId, kind, status, version, created_at AS createdAt, terms
        FROM railseat_ticket.holds WHERE run_id IN (:runIds) ORDER BY seq;
      SELECT run_id AS runId, page, version, masks
        FROM railseat_ticket.seat_pages WHERE run_id IN (:runIds);
      SELECT id, customer_id AS customerId, status, contents
        FROM railseat_order.orders WHERE customer_id LIKE :like;
      SELECT t.* ${ofOrders('payments', 'order_id')};
      SELECT t.* ${ofOrders('refunds', 'order_id')};
      SELECT ${event}, t.created_at AS createdAt ${ofOrders('outbox', 'event_key')};
      SELECT ${event} FROM railseat_ticket.outbox
        WHERE event_key IN (:runIds) OR event_key LIKE :like ORDER BY seq;
      COMMIT`,
    },
    { runIds, like: `${prefix}%` },
  );
  const [, holds, pages, orders, payments, refunds, orderEvents, runEvents] = results;
  const [paymentsOf, refundsOf] = [payments, refunds].map((rows) =>
    groups<any>(rows, (row) => row.order_id),
  );
  const eventsOf = groups<any>(orderEvents, (row) => row.key);
  return {
    holds: holds.map((row: any) => ({ ...row, terms: JSON.parse(row.terms) })),
    pages,
    orders: orders.map((row: any) => ({
      ...row,
      contents: JSON.parse(row.contents),
      payments: paymentsOf!.get(row.id) ?? [],
      refunds: refundsOf!.get(row.id) ?? [],
      events: eventsOf.get(row.id) ?? [],
    })),
    outbox: [...orderEvents, ...runEvents],
  };
}

export function groups<T>(items: Iterable<T>, keyOf: (item: T) => string | undefined) {
  const byKey = new Map<string | undefined, T[]>();
  for (const item of items) {
    const group = byKey.get(keyOf(item));
    if (group) group.push(item);
    else byKey.set(keyOf(item), [item]);
  }
  return byKey;
}

export function byId<T extends { id: string }>(items: readonly T[]) {
  return new Map<string | undefined, T>(items.map((item) => [item.id, item]));
}

export function sum(amounts: readonly number[]) {
  return amounts.reduce((total, amount) => total + amount, 0);
}

/** The calls of one kind that succeeded. */
export function successes({ calls }: Evidence, operation: Operation) {
  return calls.filter((call) => call.operation === operation && call.outcome === 'succeeded');
}

export function orderIdOf(hold: Hold): string {
  return hold.terms.change?.replaces.id ?? hold.id;
}

export function ownedSeats({ status, terms }: Hold): any[] {
  if (status !== 'held' && status !== 'confirmed') return [];
  return terms.allocations.filter((allocation: any) => !allocation.returned);
}
