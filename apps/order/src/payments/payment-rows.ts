import type { Sql } from '@railseat/mysql';
import { groupBy } from '@railseat/runtime';
import type { Payment, Refund } from './payment.entity';

export interface MoneyRows {
  readonly payments: ReadonlyMap<string, Payment[]>;
  readonly refunds: ReadonlyMap<string, Refund[]>;
}

/** By order, oldest first. */
export async function readMoney(sql: Sql, orderIds: readonly string[]): Promise<MoneyRows> {
  const payments = await readOfOrders<Payment>(
    sql,
    `id, order_id AS orderId, change_id AS changeId, amount, currency, status,
     received_at AS receivedAt FROM payments`,
    orderIds,
  );
  const refunds = await readOfOrders<Refund>(
    sql,
    `id, order_id AS orderId, payment_id AS paymentId, amount, currency, reason, status,
     requested_at AS requestedAt FROM refunds`,
    [...payments.keys()],
  );
  return { payments, refunds };
}

async function readOfOrders<Row extends { orderId: string }>(
  sql: Sql,
  selection: string,
  orderIds: readonly string[],
): Promise<Map<string, Row[]>> {
  if (orderIds.length === 0) return new Map();
  // Given many ids, MySQL may read the whole table instead, to save the sort.
  const query = `SELECT ${selection} FORCE INDEX (by_order) WHERE order_id IN (?) ORDER BY seq`;
  const rows = await sql.rows<Row>(query, [orderIds]);
  return groupBy(rows, (row) => row.orderId);
}

/** Fails with a duplicate key if another order has one of the ids. */
export async function insertPayments(sql: Sql, payments: readonly Payment[]): Promise<void> {
  if (payments.length === 0) return;
  await sql.write(
    'INSERT INTO payments (id, order_id, change_id, amount, currency, status, received_at) VALUES ?',
    [
      payments.map((p) => [
        p.id,
        p.orderId,
        p.changeId,
        p.amount,
        p.currency,
        p.status,
        p.receivedAt,
      ]),
    ],
  );
}

export async function updatePayments(sql: Sql, payments: readonly Payment[]): Promise<void> {
  for (const [status, group] of groupBy(payments, (payment) => payment.status)) {
    await sql.write('UPDATE payments SET status = ? WHERE id IN (?)', [
      status,
      group.map(({ id }) => id),
    ]);
  }
}

export async function writeRefunds(sql: Sql, refunds: readonly Refund[]): Promise<void> {
  if (refunds.length === 0) return;
  await sql.write(
    `INSERT INTO refunds (id, order_id, payment_id, amount, currency, reason, status, requested_at)
     VALUES ? AS new ON DUPLICATE KEY UPDATE status = new.status`,
    [
      refunds.map((r) => [
        r.id,
        r.orderId,
        r.paymentId,
        r.amount,
        r.currency,
        r.reason,
        r.status,
        r.requestedAt,
      ]),
    ],
  );
}
