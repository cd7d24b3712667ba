import { datetimeOf, type Sql } from '@railseat/mysql';
import { inChunks } from '@railseat/runtime';
import { type Changes, noChanges, type Pause } from '@railseat/timetable';
import { type List, LISTS } from './timetable.entities';

// The timetable in MySQL is a log of entries. A revision is the newest entry of each name up to it.

const ENTRIES_PER_READ = 100;
const CHARACTERS_PER_WRITE = 128 * 1024;

export interface Revision {
  readonly revision: number;
  readonly stamp: string;
}

export const FIRST_REVISION: Revision = { revision: 0, stamp: '' };

/** The published revision, and whether it descends from `known`. After a restore it may not. */
export async function readHead(
  sql: Sql,
  known: Revision,
): Promise<Revision & { descends: boolean }> {
  const [head] = await sql.rows<Revision & { knownStamp: string | null }>(
    `SELECT revision, stamp, (SELECT stamp FROM timetable_revisions WHERE revision = ?) AS knownStamp
     FROM timetable_head JOIN timetable_revisions USING (revision)`,
    [known.revision],
  );
  if (!head) throw new Error('timetable_head names no revision');
  const descends = head.knownStamp === known.stamp && head.revision >= known.revision;
  return { revision: head.revision, stamp: head.stamp, descends };
}

/** What the revisions after `from`, up to and including `to`, add up to. */
export async function readChanges(
  sql: Sql,
  from: number,
  to: number,
  pause: Pause,
): Promise<Changes> {
  const ids = await sql.rows<{ id: number }>(
    `SELECT MAX(id) AS id FROM timetable_entries WHERE revision > ? AND revision <= ?
     GROUP BY list, name ORDER BY MIN(id)`,
    [from, to],
  );
  return readEntries(sql, ids, noChanges(), pause);
}

/** Adds some entries to `changes`, as they stood at a revision. */
export async function readAsOf(
  sql: Sql,
  revision: number,
  list: List,
  names: readonly string[],
  changes: Changes,
): Promise<void> {
  if (names.length === 0) return;
  const ids = await sql.rows<{ id: number }>(
    `SELECT MAX(id) AS id FROM timetable_entries WHERE list = ? AND name IN (?) AND revision <= ?
     GROUP BY name`,
    [list, names, revision],
  );
  await readEntries(sql, ids, changes, () => undefined);
}

export async function revisionAt(sql: Sql, instantMs: number): Promise<number> {
  const [row] = await sql.rows<Revision>(
    'SELECT revision FROM timetable_revisions WHERE published_at <= ? ORDER BY revision DESC LIMIT 1',
    [datetimeOf(instantMs)],
  );
  return row?.revision ?? 0;
}

async function readEntries(
  sql: Sql,
  ids: readonly { id: number }[],
  changes: Changes,
  pause: Pause,
): Promise<Changes> {
  for (const some of inChunks(ids, ENTRIES_PER_READ)) {
    const entries = await sql.rows<{ list: List; name: string; definition: string | null }>(
      'SELECT list, name, definition FROM timetable_entries WHERE id IN (?)',
      [some.map(({ id }) => id)],
    );
    for (const { list, name, definition } of entries) {
      (changes[list] as Map<string, unknown>).set(name, JSON.parse(definition ?? 'null'));
      await pause();
    }
  }
  return changes;
}

export async function writeChanges(
  sql: Sql,
  revision: number,
  changes: Changes,
  pause: Pause,
): Promise<void> {
  let rows: unknown[][] = [];
  let characters = 0;
  const flush = async (): Promise<void> => {
    if (rows.length === 0) return;
    await sql.write('INSERT INTO timetable_entries (revision, list, name, definition) VALUES ?', [
      rows,
    ]);
    rows = [];
    characters = 0;
  };
  for (const list of LISTS) {
    for (const [name, entry] of changes[list]) {
      const definition = entry && JSON.stringify(entry);
      rows.push([revision, list, name, definition]);
      characters += name.length + (definition?.length ?? 0);
      await (characters < CHARACTERS_PER_WRITE ? pause() : flush());
    }
  }
  await flush();
}

/** Makes publishers take turns, without holding up a sale. Revision 0 is always there to lock. */
export async function lockOutPublishers(sql: Sql): Promise<void> {
  await sql.rows('SELECT 1 FROM timetable_revisions WHERE revision = 0 FOR UPDATE');
}

/** Waits for the sales in hand, and holds up all others until the transaction ends. */
export async function lockOutSales(sql: Sql): Promise<void> {
  await sql.rows('SELECT 1 FROM timetable_head WHERE id = 1 FOR UPDATE');
}

/** Locks out sales too. */
export async function switchHead(
  sql: Sql,
  { revision, stamp }: Revision,
  nowMs: number,
): Promise<void> {
  await sql.write('INSERT INTO timetable_revisions (revision, stamp, published_at) VALUES (?)', [
    [revision, stamp, datetimeOf(nowMs)],
  ]);
  await sql.write('UPDATE timetable_head SET revision = ? WHERE id = 1', [revision]);
}
