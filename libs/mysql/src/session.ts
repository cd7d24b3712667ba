import type { PoolConnection, QueryResult, QueryValues, ResultSetHeader } from 'mysql2';
import type { EntityManager, QueryRunner } from 'typeorm';

/** Plain SQL, for batched statements. A list fills `IN (?)`, and a list of lists `VALUES ?`. */
export interface Sql {
  rows<Row>(sql: string, values?: unknown[]): Promise<Row[]>;
  /** Gives the number of rows matched. */
  write(sql: string, values?: unknown[]): Promise<number>;
}

/** One borrowed connection. */
export class Session implements Sql {
  constructor(
    private readonly connection: PoolConnection,
    private readonly runner: QueryRunner,
  ) {}

  /** TypeORM's entities, on the same connection. */
  get manager(): EntityManager {
    return this.runner.manager;
  }

  rows<Row>(sql: string, values?: unknown[]): Promise<Row[]> {
    return this.query(sql, values) as Promise<Row[]>;
  }

  async write(sql: string, values?: unknown[]): Promise<number> {
    return ((await this.query(sql, values)) as ResultSetHeader).affectedRows;
  }

  async transaction<T>(work: (session: Session) => Promise<T>): Promise<T> {
    await this.runner.startTransaction();
    try {
      const result = await work(this);
      await this.runner.commitTransaction();
      return result;
    } catch (error) {
      // A connection that cannot roll back is closed, so that the pool never lends it again.
      await this.runner.rollbackTransaction().catch(() => this.connection.destroy());
      throw error;
    }
  }

  private query(sql: string, values?: unknown[]): Promise<QueryResult> {
    return new Promise((resolve, reject) => {
      this.connection.query(sql, values as QueryValues, (error, result) => {
        if (error) reject(error);
        else resolve(result);
      });
    });
  }
}
