import type { EntryView } from '@railseat/contracts';
import type { Sql } from '@railseat/mysql';
import { groupBy } from '@railseat/runtime';
import type { Timetable } from '@railseat/timetable';
import { compete, type Entry, type Queue, queueOf } from './entry';
import { countAhead, readQueues } from './entry-rows';

export async function viewsOf(
  sql: Sql,
  entries: readonly Entry[],
  timetable: Timetable,
): Promise<EntryView[]> {
  const positions = await positionsOf(sql, entries);
  return entries.map((entry) => {
    const { id, status, terms } = entry;
    const own = positions.get(entry) ?? [];
    const [first] = terms.choices;
    const deadline =
      first && timetable.run(first.runId)?.formatAt(first.fromStop, terms.deadlineMs);
    return {
      id,
      status,
      deadline: deadline ?? new Date(terms.deadlineMs).toISOString(),
      position: own.length > 0 ? Math.min(...Object.values(own)) : undefined,
      choices: terms.choices.map((choice, index) => ({ ...choice, position: own[index] })),
      orderId: status === 'fulfilled' ? id : undefined,
    };
  });
}

interface Seeker {
  readonly entry: Entry;
  readonly choice: number;
  readonly queue: Queue;
}

/** Each waiting entry's position, by choice. Entries of one queue share one count. */
async function positionsOf(sql: Sql, entries: readonly Entry[]): Promise<Map<Entry, number[]>> {
  const waiting = entries.filter(({ status }) => status === 'waiting');
  const positions = new Map(waiting.map((entry) => [entry, [] as number[]]));
  const seekers = waiting.flatMap((entry) =>
    entry.terms.choices.flatMap((choice, index): Seeker[] =>
      entry.terms.dropped?.includes(index)
        ? []
        : [{ entry, choice: index, queue: queueOf(entry.terms, choice) }],
    ),
  );
  const queues = await readQueues(sql, [...new Set(seekers.map(({ queue }) => queue.runId))]);
  for (const group of groupBy(seekers, ({ queue }) => queue.runId + queue.shape).values()) {
    const rivals = queues.filter((other) => compete((group[0] as Seeker).queue, other));
    const ahead = await countAhead(
      sql,
      rivals,
      group.map(({ entry }) => entry.seq),
    );
    for (const [at, { entry, choice }] of group.entries())
      (positions.get(entry) ?? [])[choice] = (ahead[at] ?? 0) + 1;
  }
  return positions;
}
