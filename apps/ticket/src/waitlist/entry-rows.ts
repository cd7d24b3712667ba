import { datetimeOf, type Sql } from '@railseat/mysql';
import { type Entry, type EntryTerms, type Queue, queueOf } from './entry';
import type { EntryEntity } from './entry.entity';

export interface QueuePlace extends Queue {
  readonly entrySeq: number;
}

const COLUMNS = 'id, customer_id, status, due_at, terms';

async function select(sql: Sql, condition: string, values: unknown[]): Promise<Entry[]> {
  const rows = await sql.rows<Omit<EntryEntity, 'dueAt'>>(
    `SELECT seq, id, customer_id AS customerId, status, terms FROM waitlist_entries WHERE ${condition}`,
    values,
  );
  return rows.map((row) => ({ ...row, terms: JSON.parse(row.terms) as EntryTerms }));
}

export function readEntries(sql: Sql, ids: readonly string[]): Promise<Entry[]> {
  return select(sql, 'id IN (?)', [ids]);
}

export function readWaitingOf(sql: Sql, customerIds: readonly string[]): Promise<Entry[]> {
  return select(sql, "customer_id IN (?) AND status = 'waiting' ORDER BY seq", [customerIds]);
}

export async function lockEntries(sql: Sql, seqs: readonly number[]): Promise<Entry[]> {
  return seqs.length === 0 ? [] : select(sql, 'seq IN (?) ORDER BY seq FOR UPDATE', [seqs]);
}

export function readOverdue(sql: Sql, nowMs: number, limit: number): Promise<Entry[]> {
  return select(sql, 'due_at <= ? ORDER BY due_at LIMIT ?', [datetimeOf(nowMs), limit]);
}

/** Adds entries at the end of their queues, in the order given. */
export async function insertEntries(
  sql: Sql,
  entries: readonly Omit<Entry, 'seq'>[],
): Promise<void> {
  if (entries.length === 0) return;
  await sql.write(`INSERT INTO waitlist_entries (${COLUMNS}) VALUES ?`, [entries.map(valuesOf)]);
  const places = placesOf(
    await readEntries(
      sql,
      entries.map((entry) => entry.id),
    ),
  );
  // Two choices of one entry can be the same queue.
  await sql.write(
    'INSERT INTO waitlist_queues (run_id, shape, entry_seq) VALUES ? ON DUPLICATE KEY UPDATE shape = shape',
    [places.map(keyOf)],
  );
}

/** Stores locked entries, and takes those that no longer wait out of their queues. */
export async function updateEntries(sql: Sql, entries: readonly Entry[]): Promise<void> {
  if (entries.length === 0) return;
  await sql.write(
    `INSERT INTO waitlist_entries (seq, ${COLUMNS}) VALUES ? AS new
     ON DUPLICATE KEY UPDATE status = new.status, due_at = new.due_at, terms = new.terms`,
    [entries.map((entry) => [entry.seq, ...valuesOf(entry)])],
  );
  await leaveQueues(sql, placesOf(entries.filter(({ status }) => status !== 'waiting')));
}

export async function leaveQueues(sql: Sql, places: readonly QueuePlace[]): Promise<void> {
  if (places.length === 0) return;
  await sql.write('DELETE FROM waitlist_queues WHERE (run_id, shape, entry_seq) IN (?)', [
    places.map(keyOf),
  ]);
}

export async function emptyQueues(sql: Sql, runId: string): Promise<void> {
  await sql.write('DELETE FROM waitlist_queues WHERE run_id = ?', [runId]);
}

/** The entries in any of the run's queues, earliest first. */
export async function readQueuedSeqs(sql: Sql, runId: string): Promise<number[]> {
  const rows = await sql.rows<{ seq: number }>(
    'SELECT DISTINCT entry_seq AS seq FROM waitlist_queues WHERE run_id = ? ORDER BY entry_seq',
    [runId],
  );
  return rows.map(({ seq }) => seq);
}

/** MySQL skips from queue to queue, so the cost does not grow with their length. */
export async function readQueues(sql: Sql, runIds: readonly string[]): Promise<Queue[]> {
  if (runIds.length === 0) return [];
  const query = 'SELECT DISTINCT run_id AS runId, shape FROM waitlist_queues WHERE run_id IN (?)';
  return sql.rows<Queue>(query, [runIds]);
}

/** The earliest places of all these queues together. */
export function readFirstPlaces(
  sql: Sql,
  queues: readonly Queue[],
  limit: number,
): Promise<QueuePlace[]> {
  return sql.rows<QueuePlace>(
    `SELECT run_id AS runId, shape, entry_seq AS entrySeq FROM waitlist_queues
     WHERE (run_id, shape) IN (?) ORDER BY entry_seq LIMIT ?`,
    [queues.map(({ runId, shape }) => [runId, shape]), limit],
  );
}

export interface PlaceCount extends QueuePlace {
  readonly places: number;
}

/** The places of the runs' queues before `toSeq`. Those before `fromSeq` come as one count a queue. */
export function countPlaces(
  sql: Sql,
  runIds: readonly string[],
  fromSeq: number,
  toSeq: number,
): Promise<PlaceCount[]> {
  return sql.rows<PlaceCount>(
    `SELECT run_id AS runId, shape, 0 AS entrySeq, COUNT(*) AS places FROM waitlist_queues
     WHERE run_id IN (?) AND entry_seq < ? GROUP BY run_id, shape
     UNION ALL
     SELECT run_id, shape, entry_seq, 1 FROM waitlist_queues
     WHERE run_id IN (?) AND entry_seq >= ? AND entry_seq < ?`,
    [runIds, fromSeq, runIds, fromSeq, toSeq],
  );
}

export async function readAwaitedRuns(
  sql: Sql,
  afterRunId: string,
  limit: number,
): Promise<string[]> {
  const query =
    'SELECT DISTINCT run_id AS id FROM waitlist_queues WHERE run_id > ? ORDER BY run_id LIMIT ?';
  return (await sql.rows<{ id: string }>(query, [afterRunId, limit])).map((row) => row.id);
}

function placesOf(entries: readonly Entry[]): QueuePlace[] {
  return entries.flatMap(({ seq, terms }) =>
    terms.choices.map((choice) => ({ ...queueOf(terms, choice), entrySeq: seq })),
  );
}

function keyOf({ runId, shape, entrySeq }: QueuePlace): unknown[] {
  return [runId, shape, entrySeq];
}

function valuesOf({ id, customerId, status, terms }: Omit<Entry, 'seq'>): unknown[] {
  const dueAt = status === 'waiting' ? datetimeOf(terms.deadlineMs) : null;
  return [id, customerId, status, dueAt, JSON.stringify(terms)];
}
