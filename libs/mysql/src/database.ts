import type { OnApplicationShutdown } from '@nestjs/common';
import { Unavailable, withDeadline } from '@railseat/runtime';
import type { PoolConnection } from 'mysql2';
import type { Socket } from 'node:net';
import type { DataSource } from 'typeorm';
import { POOL_SIZE, SERVER_IDLE_LIMIT_SECONDS } from './data-source';
import { errorCodeOf, isTransient } from './errors';
import { Session, type Sql } from './session';

export interface WorkOptions {
  readonly timeoutMs?: number;
}

const DEFAULT_TIMEOUT_MS = 8000;
const LOCK_WAIT_SECONDS = 4;
const MAX_DEADLOCK_ATTEMPTS = 4;
const MAX_WORK_IN_HAND = POOL_SIZE * 40;

/** A service's own database. Every call has a deadline, and a passing fault throws `Unavailable`. */
export class Database implements Sql, OnApplicationShutdown {
  private readonly configured = new WeakSet<PoolConnection>();
  private workInHand = 0;

  constructor(readonly dataSource: DataSource) {}

  rows<Row>(sql: string, values?: unknown[]): Promise<Row[]> {
    return this.session((session) => session.rows<Row>(sql, values));
  }

  write(sql: string, values?: unknown[]): Promise<void> {
    return this.session((session) => session.write(sql, values));
  }

  /** Gives the number of rows matched. */
  update(sql: string, values?: unknown[]): Promise<number> {
    return this.session((session) => session.update(sql, values));
  }

  /**
   * Runs at Read Committed, so what `work` changes it must lock first. A deadlock runs `work`
   * again. After `Unavailable` the transaction may or may not have committed.
   */
  transaction<T>(work: (session: Session) => Promise<T>, options?: WorkOptions): Promise<T> {
    return this.session(async (session) => {
      for (let attempt = 1; ; attempt++) {
        try {
          return await session.transaction(work);
        } catch (error) {
          const deadlocked = errorCodeOf(error) === 'ER_LOCK_DEADLOCK';
          if (!deadlocked || attempt === MAX_DEADLOCK_ATTEMPTS) throw error;
        }
      }
    }, options);
  }

  /** Reads without locks, and sees every table as it was at one moment. */
  snapshot<T>(work: (session: Session) => Promise<T>, options?: WorkOptions): Promise<T> {
    return this.session(async (session) => {
      await session.write('SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY');
      return session.transaction(work);
    }, options);
  }

  /** Lends one connection, outside any transaction. */
  async session<T>(
    work: (session: Session) => Promise<T>,
    { timeoutMs = DEFAULT_TIMEOUT_MS }: WorkOptions = {},
  ): Promise<T> {
    // The pool's own queue has no bound.
    if (this.workInHand >= MAX_WORK_IN_HAND) throw new Unavailable('MySQL is too busy');
    this.workInHand++;
    const runner = this.dataSource.createQueryRunner();
    const connecting = runner.connect() as Promise<PoolConnection>;
    const state = { finished: false };
    const working = this.lend(connecting, work).finally(() => {
      state.finished = true;
      this.workInHand--;
      return runner.release();
    });
    try {
      return await withDeadline('MySQL', timeoutMs, working);
    } catch (error) {
      if (!state.finished) connecting.then(cut, () => undefined);
      throw isTransient(error) ? new Unavailable('MySQL is unavailable', { cause: error }) : error;
    }
  }

  async onApplicationShutdown(): Promise<void> {
    await this.dataSource.destroy();
  }

  private async lend<T>(
    connecting: Promise<PoolConnection>,
    work: (session: Session) => Promise<T>,
  ): Promise<T> {
    const connection = await connecting;
    const session = new Session(connection);
    if (!this.configured.has(connection)) {
      await session.write(
        `SET SESSION transaction_isolation = 'READ-COMMITTED', time_zone = '+00:00',
           innodb_lock_wait_timeout = ?, wait_timeout = ?`,
        [LOCK_WAIT_SECONDS, SERVER_IDLE_LIMIT_SECONDS],
      );
      this.configured.add(connection);
    }
    return work(session);
  }
}

/** Closing the socket fails the query in flight and makes MySQL roll the transaction back. */
function cut(connection: PoolConnection): void {
  (connection as PoolConnection & { stream: Socket }).stream.destroy();
}
