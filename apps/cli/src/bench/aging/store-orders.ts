import { databaseNameOf } from '@railseat/mysql';
import { Redis } from 'ioredis';
import { type Connection, createConnection, type RowDataPacket } from 'mysql2/promise';
import type { Bench } from '../bench';
import { type ClonedTable, cloneTable, SCRATCH } from './clone-table';
import { type Original, placeOriginals, type Twin } from './originals';

/** The outboxes are left out: they have no index but their sequence, and are pruned in days. */
const TABLES: Readonly<Record<'order' | 'ticket', readonly ClonedTable[]>> = {
  order: [
    { table: 'orders', on: 'item.id = _order_id' },
    { table: 'order_documents', on: 'item.order_id = _order_id' },
    { table: 'payments', on: 'item.order_id = _order_id' },
  ],
  ticket: [
    { table: 'holds', on: 'item.id = _order_id' },
    { table: 'holders', on: 'item.hold_ids = _order_id' },
    { table: 'seat_pages', on: 'item.run_id = _run_id AND _turn = 0' },
  ],
};
const TWINS_PER_WRITE = 10_000;

/**
 * Fills an empty stack with at least `count` orders, and gives their number. It is for a stack that
 * can be thrown away, since MySQL would not survive a crash meanwhile.
 */
export async function storeOrders(bench: Bench, count: number): Promise<number> {
  const { originals, twins } = await placeOriginals(bench, count);
  await bench.drain();
  const [order, ticket] = [databaseNameOf('order'), databaseNameOf('ticket')];
  const stored = await withMysql(bench, async (mysql) => {
    await writePlan(mysql, originals, twins);
    // The copies need no review for holds without an order, which would only compete with the fill.
    await mysql.query(`UPDATE ${ticket}.hold_review SET through_seq = ?`, [
      Number.MAX_SAFE_INTEGER,
    ]);
    await mysql.query('ALTER INSTANCE DISABLE INNODB REDO_LOG');
    await mysql.query(
      `INSERT INTO ${ticket}.runs (id, train, service_date, leg_count)
       SELECT run_id, train, service_date, leg_count FROM ${SCRATCH}.twins`,
    );
    await Promise.all([cloneTables(bench, 'order'), cloneTables(bench, 'ticket')]);
    // This waits until every page is on disk, so the measurement inherits no work.
    await mysql.query('ALTER INSTANCE ENABLE INNODB REDO_LOG');
    await mysql.query(
      `UPDATE ${ticket}.hold_review SET through_seq = (SELECT MAX(seq) FROM ${ticket}.holds)`,
    );
    await mysql.query(`DROP DATABASE ${SCRATCH}`);
    const [[total]] = await mysql.query<RowDataPacket[]>(
      `SELECT COUNT(*) AS orders FROM ${order}.orders`,
    );
    return Number(total?.orders);
  });
  // No change event has told the cache of the copies.
  const redis = new Redis(bench.stack.redisUrl);
  await redis.flushdb().finally(() => redis.disconnect());
  return stored;
}

async function writePlan(
  mysql: Connection,
  originals: readonly Original[],
  twins: readonly Twin[],
): Promise<void> {
  const id = 'varchar(64) COLLATE ascii_bin NOT NULL';
  const order = databaseNameOf('order');
  await mysql.query(`CREATE DATABASE ${SCRATCH}`);
  await mysql.query(`CREATE TABLE ${SCRATCH}.placed (_order_id ${id}, _run_id ${id}, _turn int)`);
  await mysql.query(`INSERT INTO ${SCRATCH}.placed VALUES ?`, [
    originals.map(({ orderId, runId, turn }) => [orderId, runId, turn]),
  ]);
  await mysql.query(
    `CREATE TABLE ${SCRATCH}.originals
     SELECT placed.*, customer_id AS _customer_id, document_hash AS _document_hash
     FROM ${SCRATCH}.placed JOIN ${order}.orders ON id = _order_id
     JOIN ${order}.order_documents ON order_id = _order_id`,
  );
  await mysql.query(
    `CREATE TABLE ${SCRATCH}.twins (run_id ${id} PRIMARY KEY, source_id ${id},
       train varchar(64), service_date date, leg_count int)`,
  );
  const rows = twins.map(({ run, sourceId }) => {
    return [run.id, sourceId, run.train, run.date, run.stops.length - 1];
  });
  for (let at = 0; at < rows.length; at += TWINS_PER_WRITE) {
    const some = rows.slice(at, at + TWINS_PER_WRITE);
    await mysql.query(`INSERT INTO ${SCRATCH}.twins VALUES ?`, [some]);
  }
}

/** A table at a time, so that its indexes fit in MySQL's memory. */
function cloneTables(bench: Bench, service: keyof typeof TABLES): Promise<void> {
  return withMysql(bench, async (mysql) => {
    for (const table of TABLES[service]) {
      await cloneTable(mysql, databaseNameOf(service), table, bench.options.signal);
    }
  });
}

/** What it writes stays out of the binlog, and so gives the relay no work. */
async function withMysql<T>(bench: Bench, work: (mysql: Connection) => Promise<T>): Promise<T> {
  const mysql = await createConnection({ uri: bench.stack.mysqlUrl });
  try {
    await mysql.query("SET SESSION sql_log_bin = 0, transaction_isolation = 'READ-COMMITTED'");
    return await work(mysql);
  } finally {
    mysql.destroy();
  }
}
