import type { EntryChoice, EntryView } from '@railseat/contracts';
import type { Sql } from '@railseat/mysql';
import { groupBy } from '@railseat/runtime';
import type { Timetable } from '@railseat/timetable';
import { compete, type Entry, queueOf, wantOf } from './entry';
import { countPlaces, type PlaceCount } from './entry-rows';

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

/** Each waiting entry's position, by choice. They all share one pass over the queues. */
async function positionsOf(sql: Sql, entries: readonly Entry[]): Promise<Map<Entry, number[]>> {
  const waiting = entries.filter(({ status }) => status === 'waiting');
  if (waiting.length === 0) return new Map();
  const seqs = waiting.map(({ seq }) => seq);
  const runIds = [
    ...new Set(waiting.flatMap(({ terms }) => terms.choices.map(({ runId }) => runId))),
  ];
  const counts = await countPlaces(sql, runIds, Math.min(...seqs), Math.max(...seqs));
  const queues = [...groupBy(counts, ({ runId, shape }) => runId + shape).values()].map(
    (ofQueue) => ({
      want: wantOf(ofQueue[0] as PlaceCount),
      counts: ofQueue,
    }),
  );
  const queuesByRun = groupBy(queues, ({ want }) => want.runId);

  const positionOf = ({ seq, terms }: Entry, choice: EntryChoice): number => {
    const own = wantOf(queueOf(terms, choice));
    let position = 1;
    for (const queue of queuesByRun.get(own.runId) ?? []) {
      if (!compete(own, queue.want)) continue;
      for (const { entrySeq, places } of queue.counts) if (entrySeq < seq) position += places;
    }
    return position;
  };
  return new Map(
    waiting.map((entry) => {
      const positions: number[] = [];
      for (const [index, choice] of entry.terms.choices.entries()) {
        if (!entry.terms.dropped?.includes(index)) positions[index] = positionOf(entry, choice);
      }
      return [entry, positions];
    }),
  );
}
