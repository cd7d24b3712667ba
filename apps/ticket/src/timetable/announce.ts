import { type DomainEvent, INVENTORY_TOPIC } from '@railseat/contracts';
import type { Sql } from '@railseat/mysql';
import type { Timetable } from '@railseat/timetable';
import { Ledger } from '../holds/ledger';
import { disruptionOf, type JudgedRun } from './ticket-check';

/** Records `run.changed` for each sold run that a revision changes, and tells its holds' orders. */
export async function announce(
  sql: Sql,
  judged: readonly JudgedRun[],
  after: Timetable,
  stamp: string,
  nowMs: number,
): Promise<void> {
  const changed = judged.filter(({ changes }) => changes.length > 0);
  for (const some of inBatches(changed)) {
    const ledger = new Ledger(sql, after, nowMs);
    const reasons = new Map<string, string>();
    for (const one of some) {
      ledger.announce(runChanged(one, after, stamp));
      const reason = disruptionOf(one);
      if (reason) reasons.set(one.run.id, reason);
    }
    await ledger.lockRuns(reasons.keys());
    for (const hold of await ledger.loadLiveHolds([...reasons.keys()])) {
      ledger.disrupt(hold, reasons.get(hold.runId) ?? '');
    }
    await ledger.flush();
  }
}

const HOLDS_PER_BATCH = 500;

function* inBatches(runs: readonly JudgedRun[]): Generator<JudgedRun[]> {
  let batch: JudgedRun[] = [];
  let holds = 0;
  for (const run of runs) {
    batch.push(run);
    holds += run.bookings.length;
    if (holds < HOLDS_PER_BATCH) continue;
    yield batch;
    [batch, holds] = [[], 0];
  }
  yield batch;
}

function runChanged(
  { run: { id }, changes }: JudgedRun,
  after: Timetable,
  stamp: string,
): DomainEvent {
  const run = after.run(id);
  if (!run) throw new Error(`The sold run ${id} has left the timetable`);
  const stops = run.stops.map(({ station, boarding, alighting }, stop) => ({
    stop,
    station: station.name,
    code: station.code,
    ...(alighting && { arrival: run.arrivalText(stop) }),
    ...(boarding && { departure: run.departureText(stop) }),
  }));
  return {
    id: `${id}:${stamp}`,
    topic: INVENTORY_TOPIC,
    key: id,
    type: 'run.changed',
    payload: {
      runId: id,
      train: run.train,
      date: run.date,
      revision: after.revision,
      changes,
      stops,
    },
  };
}
