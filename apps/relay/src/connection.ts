import { serverOptions } from '@railseat/mysql';
import { withDeadline } from '@railseat/runtime';
import { type Connection, type ConnectionOptions, createConnection } from 'mysql2';
import type { QueryValues } from 'mysql2';
import type { Socket } from 'node:net';

const QUERY_TIMEOUT_MS = 5000;

/** The binlog and a query then give a row in the same form. */
export function connectionOptions(): ConnectionOptions {
  return { ...serverOptions(), dateStrings: true };
}

/** mysql2's own `destroy` waits for a goodbye, which a silent or paused peer never sends. */
export function cut(connection: Connection): void {
  connection.destroy();
  (connection as Connection & { stream: Socket }).stream.destroy();
}

/** A connection outside the pool, for what lives as long as it does: a named lock or a snapshot. */
export class OwnConnection {
  private readonly connection = createConnection(connectionOptions());

  constructor() {
    // The next query fails too, which is where it is dealt with.
    this.connection.on('error', () => undefined);
  }

  async query<Result>(sql: string, values: unknown[] = []): Promise<Result> {
    const answer = this.connection.promise().query(sql, values as QueryValues);
    const [result] = await withDeadline('MySQL', QUERY_TIMEOUT_MS, answer);
    return result as Result;
  }

  close(): void {
    cut(this.connection);
  }
}
