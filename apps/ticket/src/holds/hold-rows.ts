import { datetimeOf, type Sql } from '@railseat/mysql';
import { type Hold, type HoldTerms, LIVE_STATUSES } from './hold';
import type { HoldEntity } from './hold.entity';

const SELECT_HOLDS =
  'SELECT seq, id, run_id AS runId, kind, status, version, created_at AS createdAt, terms FROM holds';

export async function readHolds(sql: Sql, ids: readonly string[]): Promise<Hold[]> {
  if (ids.length === 0) return [];
  return (await sql.rows<HoldEntity>(`${SELECT_HOLDS} WHERE id IN (?)`, [ids])).map(holdOf);
}

export async function readLiveHolds(sql: Sql, runIds: readonly string[]): Promise<Hold[]> {
  if (runIds.length === 0) return [];
  const query = `${SELECT_HOLDS} WHERE run_id IN (?) AND status IN (?)`;
  return (await sql.rows<HoldEntity>(query, [runIds, LIVE_STATUSES])).map(holdOf);
}

const COLUMNS = 'id, run_id, kind, status, version, created_at, terms';

/** Fails on an id that is taken, as by the same key racing in for another run. */
export async function insertHolds(sql: Sql, holds: readonly Hold[]): Promise<void> {
  if (holds.length === 0) return;
  await sql.write(`INSERT INTO holds (${COLUMNS}) VALUES ?`, [holds.map(valuesOf)]);
}

/**
 * An upsert, as the one statement that gives each of many rows its own values. Without `seq`, MySQL
 * would insert each row, meet its id, and undo the insert.
 */
export async function updateHolds(sql: Sql, holds: readonly Hold[]): Promise<void> {
  if (holds.length === 0) return;
  await sql.write(
    `INSERT INTO holds (seq, ${COLUMNS}) VALUES ? AS new
     ON DUPLICATE KEY UPDATE status = new.status, version = new.version, terms = new.terms`,
    [holds.map((hold) => [hold.seq, ...valuesOf(hold)])],
  );
}

function valuesOf({ id, runId, kind, status, version, createdAtMs, terms }: Hold): unknown[] {
  return [id, runId, kind, status, version, datetimeOf(createdAtMs), JSON.stringify(terms)];
}

function holdOf({ createdAt, terms, ...columns }: HoldEntity): Hold {
  return { ...columns, createdAtMs: createdAt.getTime(), terms: JSON.parse(terms) as HoldTerms };
}
