import { type DomainEvent, INVENTORY_TOPIC } from '@railseat/contracts';
import { appendEvents, type Sql } from '@railseat/mysql';
import { inChunks } from '@railseat/runtime';
import {
  type Changes,
  noChanges,
  type Pause,
  record,
  type Run,
  type RunChange,
  type Timetable,
} from '@railseat/timetable';
import { randomUUID } from 'node:crypto';
import { type QueuedDisruption, queueDisruptions } from './disruptions';
import { disruptionOf, type JudgedRun } from './ticket-check';
import { writeChanges } from './timetable-log';

const RUNS_PER_WRITE = 50;

/**
 * Writes a revision into a transaction. Sold runs can be staged again as they go on selling, and
 * only what is new is written, so that little is left to do once sales have to wait.
 */
export class Staging {
  /** By run id, a digest of the last `run.changed`. */
  private readonly announced = new Map<string, string>();
  private readonly notifiedHoldIds = new Set<string>();

  /** `timetable` is the new revision, which gains its pins as they are staged. */
  constructor(
    private readonly sql: Sql,
    public timetable: Timetable,
    private readonly nowMs: number,
    private readonly pause: Pause,
  ) {}

  write(changes: Changes): Promise<void> {
    return writeChanges(this.sql, this.timetable.revision, changes, this.pause);
  }

  /** Tells every copy of the service to load the revision. */
  announce(): Promise<void> {
    const payload = { revision: this.timetable.revision };
    const [key, type] = ['timetable', 'timetable.published'];
    const event: DomainEvent = { id: randomUUID(), topic: INVENTORY_TOPIC, key, type, payload };
    return appendEvents(this.sql, [event], this.nowMs);
  }

  async stage(
    judged: readonly JudgedRun[],
    forgottenRunIds: readonly string[] = [],
  ): Promise<void> {
    const changes = noChanges();
    for (const runId of forgottenRunIds) changes.pins.set(runId, null);
    for (const { run, pin } of judged) {
      record(changes.pins, run.id, this.timetable.pins.get(run.id)?.pin, pin);
      await this.pause();
    }
    if (changes.pins.size > 0) {
      this.timetable = await this.timetable.with(changes, this.timetable.revision, this.pause);
      await this.write(changes);
    }
    const changed = judged.filter((one) => one.changes.length > 0);
    for (const some of inChunks(changed, RUNS_PER_WRITE)) {
      await appendEvents(
        this.sql,
        some.flatMap((one) => this.newEvent(one) ?? []),
        this.nowMs,
      );
      await queueDisruptions(
        this.sql,
        some.flatMap((one) => this.newDisruptions(one)),
      );
    }
  }

  private newDisruptions(judged: JudgedRun): QueuedDisruption[] {
    const reason = disruptionOf(judged);
    return judged.bookings.flatMap(({ holdId }) => {
      if (!reason || this.notifiedHoldIds.has(holdId)) return [];
      this.notifiedHoldIds.add(holdId);
      return { holdId, runId: judged.run.id, reason };
    });
  }

  private newEvent({ run: { id }, changes, pin }: JudgedRun): DomainEvent | undefined {
    const digest = JSON.stringify([changes, pin?.stops.map(({ source }) => source)]);
    if (this.announced.get(id) === digest) return undefined;
    this.announced.set(id, digest);
    const { revision } = this.timetable;
    const run = this.timetable.run(id);
    if (!run) throw new Error(`The sold run ${id} has left the timetable`);
    return runChangedEvent(run, revision, changes);
  }
}

export function runChangedEvent(
  run: Run,
  revision: number,
  changes: readonly RunChange[],
): DomainEvent {
  const { id } = run;
  const stops = run.stops.map(({ station, boarding, alighting }, stop) => ({
    stop,
    station: station.name,
    code: station.code,
    ...(alighting && { arrival: run.arrivalText(stop) }),
    ...(boarding && { departure: run.departureText(stop) }),
  }));
  const payload = { runId: id, train: run.train, date: run.date, revision, changes, stops };
  return { id: randomUUID(), topic: INVENTORY_TOPIC, key: id, type: 'run.changed', payload };
}
