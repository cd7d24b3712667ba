import type { OutgoingMessage } from '@railseat/kafka';
import { errorCodeOf } from '@railseat/mysql';
import type { RowData } from '@vlasky/zongji';
import { OwnConnection } from '../connection';
import { MAX_BATCH_BYTES, sizeOf } from './outlet';
import type { Routes } from './routes';

const ROWS_PER_READ = 500;
/** A snapshot holds up migrations and InnoDB's purge, so MySQL ends it if Kafka stalls this long. */
const SNAPSHOT_IDLE_LIMIT_SECONDS = 30;

type Send = (messages: OutgoingMessage[]) => Promise<void>;

/**
 * Sends every stored event. It reads one snapshot: otherwise it could pass over an event that is
 * not yet committed, and then send a later one of the same key first.
 */
export async function resendOutboxes(routes: Routes, send: Send): Promise<number> {
  const connection = new OwnConnection();
  try {
    await connection.query(
      "SET SESSION transaction_isolation = 'REPEATABLE-READ', wait_timeout = ?",
      [SNAPSHOT_IDLE_LIMIT_SECONDS],
    );
    await connection.query('START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY');
    let sent = 0;
    for (const database of Object.keys(routes.tables)) {
      let rows = await readAfter(connection, database, 0);
      while (rows.length > 0) {
        await sendInBatches(
          rows.map((row) => routes.domainEventOf(database, row)),
          send,
        );
        sent += rows.length;
        rows = await readAfter(connection, database, rows.at(-1)?.seq);
      }
    }
    return sent;
  } finally {
    connection.close();
  }
}

async function readAfter(
  connection: OwnConnection,
  database: string,
  seq: unknown,
): Promise<RowData[]> {
  try {
    return await connection.query('SELECT * FROM ??.outbox WHERE seq > ? ORDER BY seq LIMIT ?', [
      database,
      seq,
      ROWS_PER_READ,
    ]);
  } catch (error) {
    // Its service has not started yet, so all of its events will come by the binlog.
    const code = errorCodeOf(error);
    if (code === 'ER_NO_SUCH_TABLE' || code === 'ER_BAD_DB_ERROR') return [];
    throw error;
  }
}

async function sendInBatches(messages: OutgoingMessage[], send: Send): Promise<void> {
  while (messages.length > 0) {
    let bytes = 0;
    const last = messages.findIndex((message) => (bytes += sizeOf(message)) >= MAX_BATCH_BYTES);
    await send(messages.splice(0, last < 0 ? messages.length : last + 1));
  }
}
