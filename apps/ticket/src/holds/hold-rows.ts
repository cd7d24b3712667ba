import { datetimeOf, jsonOf, type Sql } from '@railseat/mysql';
import { type Hold, type HoldTerms, LIVE_STATUSES } from './hold';
import type { HoldEntity } from './hold.entity';

type HoldRow = Omit<HoldEntity, 'seq'>;

const SELECT_HOLDS =
  'SELECT id, run_id AS runId, kind, status, version, created_at AS createdAt, terms FROM holds';

export async function readHolds(sql: Sql, ids: readonly string[]): Promise<Hold[]> {
  if (ids.length === 0) return [];
  return (await sql.rows<HoldRow>(`${SELECT_HOLDS} WHERE id IN (?)`, [ids])).map(holdOf);
}

export async function readLiveHolds(sql: Sql, runIds: readonly string[]): Promise<Hold[]> {
  if (runIds.length === 0) return [];
  const query = `${SELECT_HOLDS} WHERE run_id IN (?) AND status IN (?)`;
  return (await sql.rows<HoldRow>(query, [runIds, LIVE_STATUSES])).map(holdOf);
}

const INSERT_HOLDS =
  'INSERT INTO holds (id, run_id, kind, status, version, created_at, terms) VALUES ?';

/** Fails on an id that is taken, as by the same key racing in for another run. */
export async function insertHolds(sql: Sql, holds: readonly Hold[]): Promise<void> {
  if (holds.length > 0) await sql.write(INSERT_HOLDS, [holds.map(valuesOf)]);
}

/** An upsert, as the one statement that gives each of many rows its own values. */
export async function updateHolds(sql: Sql, holds: readonly Hold[]): Promise<void> {
  if (holds.length === 0) return;
  await sql.write(
    `${INSERT_HOLDS} AS new
     ON DUPLICATE KEY UPDATE status = new.status, version = new.version, terms = new.terms`,
    [holds.map(valuesOf)],
  );
}

function valuesOf({ id, runId, kind, status, version, createdAtMs, terms }: Hold): unknown[] {
  return [id, runId, kind, status, version, datetimeOf(createdAtMs), jsonOf(terms)];
}

function holdOf({ createdAt, terms, ...columns }: HoldRow): Hold {
  return { ...columns, createdAtMs: createdAt.getTime(), terms: JSON.parse(terms) as HoldTerms };
}
