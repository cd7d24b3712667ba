import { readSettings, setting } from '@railseat/runtime';
import type { PruneRule } from './pruner';
import type { Sql } from './session';

const MINUTE_MS = 60_000;
const DAY_MS = 86_400_000;
const MAX_DAYS = 3650;
/** Longer than any run can be, so that no timetable puts a pruned run on sale again. */
const MIN_RETENTION_DAYS = 45;

export const MIN_RETENTION_MS = MIN_RETENTION_DAYS * DAY_MS;
export const DAILY_MS = DAY_MS;
export const ROWS_PER_STEP = 500;

/** How long whatever has ended is kept. */
export function readRetentionMs(): number {
  const retentionDays = setting.integer(MIN_RETENTION_DAYS, MAX_DAYS).default(90);
  return readSettings({ retentionDays }).retentionDays * DAY_MS;
}

/** A pass over a table by its primary key, so that it needs no further index. */
export interface Walk {
  readonly table: string;
  readonly key: string;
  readonly columns: string;
  /** A column that changes when the row is used again. A row is deleted only if it has not. */
  readonly stamp?: string;
}

export type Walked<Row> = Row & { readonly position: string | number; readonly stamp: unknown };

export interface Step<Row> {
  readonly rows: Walked<Row>[];
  readonly next: string | undefined;
}

/** Reads one step's rows, without a lock. */
export async function readStep<Row>(
  sql: Sql,
  { table, key, columns, stamp = '0' }: Walk,
  after: string,
): Promise<Step<Row>> {
  const rows = await sql.rows<Walked<Row>>(
    `SELECT ${key} AS position, ${stamp} AS stamp, ${columns} FROM ${table}
     WHERE ${key} > ? ORDER BY ${key} LIMIT ?`,
    [after, ROWS_PER_STEP],
  );
  return { rows, next: rows[ROWS_PER_STEP - 1]?.position.toString() };
}

/** By key, so that it locks no other row. */
export async function deleteRows(
  sql: Sql,
  { table, key, stamp = '0' }: Walk,
  rows: readonly Walked<unknown>[],
): Promise<void> {
  if (rows.length === 0) return;
  await sql.write(`DELETE FROM ${table} WHERE ${key} IN (?) AND (${key}, ${stamp}) IN (?)`, [
    rows.map((row) => row.position),
    rows.map((row) => [row.position, row.stamp]),
  ]);
}

/** Only a resend after a gap in the binlog needs old events. A pass ends at the first young one. */
export function oldEvents(sql: Sql): PruneRule {
  const { outboxDays } = readSettings({ outboxDays: setting.integer(1, MAX_DAYS).default(7) });
  const walk = { table: 'outbox', key: 'seq', columns: 'created_at AS createdAt' };
  return {
    name: 'outbox',
    passEveryMs: MINUTE_MS,
    async step(after, nowMs) {
      const { rows, next } = await readStep<{ createdAt: Date }>(sql, walk, after);
      // An event that a wrong clock has dated in the future must not end every pass until then.
      const past = rows.filter((row) => row.createdAt.getTime() <= nowMs);
      const old = past.filter((row) => row.createdAt.getTime() < nowMs - outboxDays * DAY_MS);
      await deleteRows(sql, walk, old);
      return old.length === past.length ? next : undefined;
    },
  };
}
