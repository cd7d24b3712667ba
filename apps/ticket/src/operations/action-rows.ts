import type { ActionList, ActionRecord, RunOutcome, TouchedTicket } from '@railseat/contracts';
import type { Sql } from '@railseat/mysql';
import type { ActionEntity } from './action.entity';
import type { ActionQuery } from './operations.requests';

export type RecordedAction = ActionRecord & RunOutcome;

export async function insertActions(sql: Sql, actions: readonly RecordedAction[]): Promise<void> {
  if (actions.length === 0) return;
  await sql.write('INSERT INTO operator_actions (id, run_id, train, record, tickets) VALUES ?', [
    actions.map(({ tickets, ...record }) => [
      record.id,
      record.runId,
      record.train,
      JSON.stringify(record),
      JSON.stringify(tickets),
    ]),
  ]);
}

/** The runs that an action has been carried out on so far. */
export async function readAction(sql: Sql, id: string): Promise<RecordedAction[]> {
  const rows = await sql.rows<Pick<ActionEntity, 'seq' | 'record' | 'tickets'>>(
    'SELECT seq, record, tickets FROM operator_actions WHERE id = ?',
    [id],
  );
  // Sorted here, since MySQL would have to fit each row's tickets into its sort buffer.
  return rows
    .sort((a, b) => a.seq - b.seq)
    .map(({ record, tickets }) => ({
      ...(JSON.parse(record) as ActionRecord),
      tickets: JSON.parse(tickets) as TouchedTicket[],
    }));
}

export async function readActedRunIds(sql: Sql, id: string): Promise<Set<string>> {
  const query = 'SELECT run_id AS runId FROM operator_actions WHERE id = ?';
  return new Set((await sql.rows<{ runId: string }>(query, [id])).map((row) => row.runId));
}

/** Newest first. */
export async function listActions(
  sql: Sql,
  { runId, train, cursor, limit }: ActionQuery,
): Promise<ActionList> {
  const filters = Object.entries({ run_id: runId, train }).filter(([, value]) => value);
  const rows = await sql.rows<Pick<ActionEntity, 'seq' | 'record'>>(
    `SELECT seq, record FROM operator_actions
     WHERE ${filters.map(([column]) => `${column} = ? AND `).join('')} seq < ?
     ORDER BY seq DESC LIMIT ?`,
    [...filters.map(([, value]) => value), Number(cursor ?? Number.MAX_SAFE_INTEGER), limit + 1],
  );
  return {
    actions: rows.slice(0, limit).map(({ record }) => JSON.parse(record) as ActionRecord),
    nextCursor: rows.length > limit ? String(rows[limit - 1]?.seq) : null,
  };
}
