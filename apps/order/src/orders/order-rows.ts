import { datetimeOf, type Sql } from '@railseat/mysql';
import { readMoney } from '../payments/payment-rows';
import { dueAtMs } from '../settlement/lifecycle';
import type { Order, OrderContents, Passenger } from './order';
import type { OrderEntity } from './order.entity';

export const ABANDONED = 'abandoned';

/** What an id stands for, once it is taken. */
export type StoredOrder = Order | typeof ABANDONED;

export interface OrderPage {
  readonly orders: Order[];
  /** Where the next page starts, if there may be one. */
  readonly lastSeq: number | undefined;
}

type OrderRow = Omit<OrderEntity, 'dueAt'>;

const SELECT_ORDERS = 'SELECT seq, id, customer_id AS customerId, status, contents FROM orders';
const COLUMNS = 'id, customer_id, status, due_at, contents';

export async function readOrders(
  sql: Sql,
  ids: readonly string[],
  lock: '' | 'FOR UPDATE' = '',
): Promise<Map<string, StoredOrder>> {
  if (ids.length === 0) return new Map();
  const rows = await sql.rows<OrderRow>(`${SELECT_ORDERS} WHERE id IN (?) ${lock}`, [ids]);
  const stored = new Map<string, StoredOrder>(rows.map((row) => [row.id, ABANDONED]));
  for (const order of await ordersOf(sql, rows)) stored.set(order.id, order);
  return stored;
}

/** Newest first. */
export async function readCustomerPage(
  sql: Sql,
  customerId: string,
  beforeSeq: number,
  limit: number,
): Promise<OrderPage> {
  const query = `${SELECT_ORDERS} WHERE customer_id = ? AND seq < ? ORDER BY seq DESC LIMIT ?`;
  return pageOf(sql, await sql.rows<OrderRow>(query, [customerId, beforeSeq, limit + 1]), limit);
}

/** Those with a passenger who has the document, newest first. */
export async function readDocumentPage(
  sql: Sql,
  documentHash: string,
  beforeSeq: number,
  limit: number,
): Promise<OrderPage> {
  // Left to itself, MySQL may walk every order from the newest, to save a sort.
  const found = await sql.rows<Pick<OrderRow, 'seq'>>(
    `SELECT seq FROM order_documents STRAIGHT_JOIN orders ON id = order_id
     WHERE document_hash = ? AND seq < ? ORDER BY seq DESC LIMIT ?`,
    [documentHash, beforeSeq, limit + 1],
  );
  if (found.length === 0) return { orders: [], lastSeq: undefined };
  const query = `${SELECT_ORDERS} WHERE seq IN (?) ORDER BY seq DESC`;
  return pageOf(sql, await sql.rows<OrderRow>(query, [found.map(({ seq }) => seq)]), limit);
}

export async function readPassengers(
  sql: Sql,
  ids: readonly string[],
): Promise<Map<string, readonly Passenger[]>> {
  if (ids.length === 0) return new Map();
  const rows = await sql.rows<{ id: string; contents: string }>(
    'SELECT id, contents FROM orders WHERE id IN (?) AND contents IS NOT NULL',
    [ids],
  );
  return new Map(
    rows.map(({ id, contents }) => [id, (JSON.parse(contents) as OrderContents).passengers]),
  );
}

/** Everyone's, oldest first. */
export async function readPage(sql: Sql, afterSeq: number, limit: number): Promise<OrderPage> {
  const query = `${SELECT_ORDERS} WHERE seq > ? ORDER BY seq LIMIT ?`;
  return pageOf(sql, await sql.rows<OrderRow>(query, [afterSeq, limit + 1]), limit);
}

export async function readDueOrders(sql: Sql, nowMs: number, limit: number): Promise<Order[]> {
  const query = `${SELECT_ORDERS} WHERE due_at <= ? ORDER BY due_at LIMIT ?`;
  return ordersOf(sql, await sql.rows<OrderRow>(query, [datetimeOf(nowMs), limit]));
}

export async function readStatuses(
  sql: Sql,
  ids: readonly string[],
): Promise<Map<string, OrderEntity['status']>> {
  if (ids.length === 0) return new Map();
  const rows = await sql.rows<Pick<OrderRow, 'id' | 'status'>>(
    'SELECT id, status FROM orders WHERE id IN (?)',
    [ids],
  );
  return new Map(rows.map((row) => [row.id, row.status]));
}

/** Fails with a duplicate key if an id is taken. */
export async function insertOrders(
  sql: Sql,
  orders: readonly Order[],
  nowMs: number,
): Promise<void> {
  await sql.write(`INSERT INTO orders (${COLUMNS}) VALUES ?`, [
    orders.map((order) => valuesOf(order, nowMs)),
  ]);
  await sql.write('INSERT IGNORE INTO order_documents (document_hash, order_id) VALUES ?', [
    orders.flatMap(({ id, contents }) =>
      contents.passengers.map(({ documentHash }) => [documentHash, id]),
    ),
  ]);
}

/** Without `seq`, MySQL would insert each row, meet its id, and undo the insert. */
export async function updateOrders(
  sql: Sql,
  orders: readonly Order[],
  nowMs: number,
): Promise<void> {
  if (orders.length === 0) return;
  await sql.write(
    `INSERT INTO orders (seq, ${COLUMNS}) VALUES ? AS new
     ON DUPLICATE KEY UPDATE status = new.status, due_at = new.due_at, contents = new.contents`,
    [orders.map((order) => [order.seq, ...valuesOf(order, nowMs)])],
  );
}

/** Takes each id that is still free, so that its order can no longer be inserted. */
export async function insertTombstones(sql: Sql, ids: readonly string[]): Promise<void> {
  if (ids.length === 0) return;
  await sql.write('INSERT INTO orders (id, status) VALUES ? ON DUPLICATE KEY UPDATE id = id', [
    ids.toSorted().map((id) => [id, ABANDONED]),
  ]);
}

function valuesOf(order: Order, nowMs: number): unknown[] {
  const due = dueAtMs(order, nowMs);
  const dueAt = due === undefined ? null : datetimeOf(due);
  return [order.id, order.customerId, order.status, dueAt, JSON.stringify(order.contents)];
}

async function pageOf(sql: Sql, rows: readonly OrderRow[], limit: number): Promise<OrderPage> {
  const lastSeq = rows.length > limit ? rows[limit - 1]?.seq : undefined;
  return { orders: await ordersOf(sql, rows.slice(0, limit)), lastSeq };
}

/** Leaves tombstones out. */
async function ordersOf(sql: Sql, rows: readonly OrderRow[]): Promise<Order[]> {
  const { payments, refunds } = await readMoney(
    sql,
    rows.map((row) => row.id),
  );
  return rows.flatMap(({ seq, id, customerId, status, contents }) => {
    if (status === ABANDONED || customerId === null || contents === null) return [];
    return {
      seq,
      id,
      customerId,
      status,
      contents: JSON.parse(contents) as OrderContents,
      payments: payments.get(id) ?? [],
      refunds: refunds.get(id) ?? [],
    };
  });
}
