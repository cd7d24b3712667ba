import type { PoolConnection, QueryResult, ResultSetHeader } from 'mysql2';

/** Plain SQL, for batched statements. A list fills `IN (?)`, and a list of lists `VALUES ?`. */
export interface Sql {
  rows<Row>(sql: string, values?: unknown[]): Promise<Row[]>;
  write(sql: string, values?: unknown[]): Promise<void>;
}

/** One borrowed connection. */
export class Session implements Sql {
  /** These go in front of the next statement that is sent. MySQL stops at the first that fails. */
  private unsent: string[] = [];
  private isDeferring = false;

  constructor(private readonly connection: PoolConnection) {}

  rows<Row>(sql: string, values?: unknown[]): Promise<Row[]> {
    return this.send(sql, values) as Promise<Row[]>;
  }

  async write(sql: string, values?: unknown[]): Promise<void> {
    if (this.isDeferring) this.unsent.push(this.connection.format(sql, values));
    else await this.send(sql, values);
  }

  /** Gives the number of rows matched. */
  async update(sql: string, values?: unknown[]): Promise<number> {
    return ((await this.send(sql, values)) as ResultSetHeader).affectedRows;
  }

  /**
   * For the rest of the transaction, writes travel with the next read or with the commit, and fail
   * there. Under load each round trip waits for a turn of the event loop, with the locks held.
   */
  deferWrites(): void {
    this.isDeferring = true;
  }

  async transaction<T>(work: (session: Session) => Promise<T>): Promise<T> {
    this.unsent = ['START TRANSACTION'];
    try {
      const result = await work(this);
      await this.send('COMMIT');
      return result;
    } catch (error) {
      this.unsent = [];
      // A connection that cannot roll back is closed, so that the pool never lends it again.
      await this.send('ROLLBACK').catch(() => this.connection.destroy());
      throw error;
    } finally {
      this.isDeferring = false;
    }
  }

  /** Gives the result of the last statement. */
  private send(sql: string, values?: unknown[]): Promise<QueryResult> {
    const last = this.connection.format(sql, values);
    const statements = [...this.unsent.splice(0), last];
    return new Promise((resolve, reject) => {
      this.connection.query(statements.join(';'), (error, result) => {
        if (error) reject(error);
        else
          resolve(statements.length > 1 ? ((result as unknown[]).at(-1) as QueryResult) : result);
      });
    });
  }
}
