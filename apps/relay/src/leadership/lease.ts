import { checkBinlogSettings, databaseNameOf } from '@railseat/mysql';
import type { ResultSetHeader } from 'mysql2';
import { createHash } from 'node:crypto';
import { OwnConnection } from '../connection';

/** MySQL drops a holder that is silent for this long, so that a frozen relay is replaced. */
const LEASE_SECONDS = 5;
const LOCK_WAIT_SECONDS = 1;

/**
 * The right to be the one active relay: a named lock, which lasts as long as its connection. The
 * checkpoint is written through the same connection, so a relay that has lost it cannot move that.
 */
export class Lease {
  private readonly database = databaseNameOf('relay');
  private readonly connection = new OwnConnection();

  /** The same for every copy of one deployment, and in the upper half, away from real servers'. */
  get serverId(): number {
    return (createHash('sha256').update(this.database).digest().readUInt32BE() | 0x8000_0000) >>> 0;
  }

  /** Waits a moment for the lock, and says whether it is now held. */
  async tryAcquire(): Promise<boolean> {
    await this.connection.query('SET SESSION wait_timeout = ?', [LEASE_SECONDS]);
    const [row] = await this.connection.query<{ held: number }[]>('SELECT GET_LOCK(?, ?) AS held', [
      `${this.database}.active`,
      LOCK_WAIT_SECONDS,
    ]);
    return row?.held === 1;
  }

  /** Throws if the lease is lost. */
  async renew(): Promise<void> {
    await this.connection.query('DO 1');
  }

  release(): void {
    this.connection.close();
  }

  checkServer(): Promise<void> {
    return checkBinlogSettings((sql, values) => this.connection.query(sql, values));
  }

  async executedGtids(): Promise<string> {
    const [row] = await this.connection.query<{ gtids: string }[]>(
      'SELECT @@GLOBAL.gtid_executed AS gtids',
    );
    return row?.gtids.replace(/\s/g, '') ?? '';
  }

  /**
   * Undefined is a gap: there is no checkpoint, the binlog after it is purged, or it names
   * transactions that this server never had, as after a restore.
   */
  async usableCheckpoint(): Promise<string | undefined> {
    const [row] = await this.connection.query<{ gtid_set: string }[]>(
      `SELECT gtid_set FROM ??.checkpoint
       WHERE GTID_SUBSET(@@GLOBAL.gtid_purged, gtid_set)
         AND GTID_SUBSET(gtid_set, @@GLOBAL.gtid_executed)`,
      [this.database],
    );
    return row?.gtid_set;
  }

  async resetCheckpoint(gtidSet: string): Promise<void> {
    await this.connection.query('REPLACE INTO ??.checkpoint (id, gtid_set) VALUES (1, ?)', [
      this.database,
      gtidSet,
    ]);
  }

  /** Deleting the checkpoint is how an operator asks for a resend, so this does not put it back. */
  async advanceCheckpoint(gtidSet: string): Promise<void> {
    const { affectedRows } = await this.connection.query<ResultSetHeader>(
      'UPDATE ??.checkpoint SET gtid_set = ?',
      [this.database, gtidSet],
    );
    if (affectedRows === 0) throw new Error('The checkpoint has been deleted');
  }
}
