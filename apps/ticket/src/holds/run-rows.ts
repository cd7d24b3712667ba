import type { Sql } from '@railseat/mysql';
import type { Timetable } from '@railseat/timetable';
import type { RunEntity } from './run.entity';

export type RunRow = Pick<RunEntity, 'id' | 'legCount'>;
type LockedRow = RunRow & Partial<Pick<RunEntity, 'isPruned'>>;

/** Locks the runs' rows in order of id, and creates those that the timetable has and MySQL lacks. */
export async function lockRuns(
  sql: Sql,
  runIds: readonly string[],
  timetable: Timetable,
): Promise<LockedRow[]> {
  const rows = await lockStored(sql, runIds);
  if (rows.length === runIds.length) return rows;

  const stored = new Set(rows.map((row) => row.id));
  const missing = runIds.filter((id) => !stored.has(id)).sort();
  const runs = missing.flatMap((id) => timetable.run(id) ?? []);
  if (runs.length === 0) return rows;
  // If a rival has just created the row, this waits for it and takes its lock.
  await sql.write(
    `INSERT INTO runs (id, train, service_date, leg_count) VALUES ?
     ON DUPLICATE KEY UPDATE id = id`,
    [runs.map((run) => [run.id, run.train, run.date, run.stops.length - 1])],
  );
  return [...rows, ...runs.map((run) => ({ id: run.id, legCount: run.stops.length - 1 }))];
}

async function lockStored(sql: Sql, runIds: readonly string[]): Promise<LockedRow[]> {
  if (runIds.length === 0) return [];
  return sql.rows<LockedRow>(
    `SELECT id, leg_count AS legCount, is_pruned AS isPruned FROM runs
     WHERE id IN (?) ORDER BY id FOR UPDATE`,
    [runIds],
  );
}

export async function markPruned(sql: Sql, runId: string, isPruned: boolean): Promise<void> {
  await sql.write('UPDATE runs SET is_pruned = ? WHERE id = ?', [isPruned, runId]);
}
