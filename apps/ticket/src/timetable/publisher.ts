import { Injectable } from '@nestjs/common';
import { type ChangeReport, type Refusal, refuse } from '@railseat/contracts';
import { Database, SERVER_IDLE_LIMIT_SECONDS, type Session } from '@railseat/mysql';
import { Clock, Unavailable } from '@railseat/runtime';
import {
  type Changes,
  Draft,
  MAX_CONSISTS,
  MAX_STATIONS,
  MAX_TRAINS,
  type Pause,
  type Timetable,
} from '@railseat/timetable';
import { bulkhead, isBulkheadRejectedError } from 'cockatiel';
import { randomUUID } from 'node:crypto';
import { type Sent, reportOf } from './change-report';
import { pace } from './pace';
import { Staging } from './staging';
import { TicketCheck } from './ticket-check';
import { lockOutPublishers, lockOutSales, switchHead, writeChanges } from './timetable-log';
import { TimetableStore } from './timetable-store';

const MAX_WAITING_CHANGES = 256;
const PUBLISH_TIMEOUT_MS = 600_000;
const KEEP_ALIVE_MS = (SERVER_IDLE_LIMIT_SECONDS * 1000) / 4;

export interface Edit {
  /** Makes the edits, or refuses. It can be called again, with a fresh draft. */
  readonly apply: (
    draft: Draft,
    pause: Pause,
  ) => Refusal | undefined | Promise<Refusal | undefined>;
  readonly sent: Sent;
  readonly dryRun?: boolean;
  /** Ends the work, unless the change is already being committed. */
  readonly signal?: AbortSignal;
  readonly onWriting?: (trains: number) => void;
}

/** A refusal comes with a report too, of what would have changed. */
export interface Outcome {
  readonly report: ChangeReport;
  readonly refusal?: Refusal;
}

/** Work that has the inventory to itself, and may call `publish` once. Every sale waits for it. */
export type SoleWork<T> = (
  session: Session,
  before: Timetable,
  publish: (changes: Changes) => Promise<Timetable>,
) => Promise<T>;

/** Leaves the transaction, to undo what was staged. */
class Rollback extends Error {
  constructor(readonly outcome: Outcome) {
    super('A sale got in the way of the change');
  }
}

/** Publishes a change of the timetable in one transaction: all of it, or nothing. */
@Injectable()
export class Publisher {
  private readonly turns = bulkhead(1, MAX_WAITING_CHANGES);

  constructor(
    private readonly database: Database,
    private readonly store: TimetableStore,
    private readonly clock: Clock,
  ) {}

  async publish(edit: Edit): Promise<Outcome> {
    try {
      return await this.inTurn((session) => this.attempt(session, edit), PUBLISH_TIMEOUT_MS);
    } catch (error) {
      if (error instanceof Rollback) return error.outcome;
      throw error;
    }
  }

  /** For short changes that must commit together with changes of seats. It checks no tickets. */
  alone<T>(work: SoleWork<T>): Promise<T> {
    return this.inTurn(async (session) => {
      await lockOutPublishers(session);
      const before = await this.store.refresh();
      await lockOutSales(session);
      return work(session, before, async (changes) => {
        const head = { revision: before.revision + 1, stamp: randomUUID() };
        const after = await before.with(changes, head.revision);
        await writeChanges(session, head.revision, changes, () => undefined);
        await switchHead(session, head, this.clock.now());
        this.store.expect(after, head.stamp);
        return after;
      });
    });
  }

  private async inTurn<T>(work: (session: Session) => Promise<T>, timeoutMs?: number): Promise<T> {
    try {
      return await this.turns.execute(async () => {
        const result = await this.database.transaction(work, { timeoutMs });
        await this.store.refresh();
        return result;
      });
    } catch (error) {
      throw isBulkheadRejectedError(error)
        ? new Unavailable('Too many changes are waiting')
        : error;
    }
  }

  private async attempt(session: Session, edit: Edit): Promise<Outcome> {
    if (!edit.dryRun) await lockOutPublishers(session);
    const pause = paceWithin(session, edit.signal);
    const before = await this.store.refresh();
    const draft = new Draft(before);
    const refusal = await edit.apply(draft, pause);
    const report = reportOf(draft, edit.sent);
    if (refusal || draft.isEmpty) return { report, refusal };

    const revision = before.revision + 1;
    const unpinned = await before.with(draft.changes, revision, pause);
    const oversize = sizeRefusal(unpinned);
    if (oversize) return { report, refusal: oversize };
    const nowMs = this.clock.now();
    const check = new TicketCheck(before, unpinned, draft.changes, nowMs);
    const judged = await check.update(session, pause);
    const forecast = withTickets(report, check);
    if (forecast.refusal || edit.dryRun) return forecast;

    edit.onWriting?.(draft.changes.trains.size);
    const staging = new Staging(session, unpinned, nowMs, pause);
    await staging.write(draft.changes);
    await staging.announce();
    await staging.stage(judged, check.forgottenRunIds());
    const catchUp = async (): Promise<void> => {
      const sold = await check.update(session, pause);
      if (sold.some((run) => run.stranded.length > 0))
        throw new Rollback(withTickets(report, check));
      await staging.stage(sold);
    };
    await catchUp();

    // From here sales wait, so the last look at the tickets is final.
    const stamp = randomUUID();
    await switchHead(session, { revision, stamp }, this.clock.now());
    await catchUp();
    this.store.expect(staging.timetable, stamp);
    return { report: { ...report, ...check.orders(), published: true, revision } };
  }
}

/** MySQL drops a silent connection, and a large draft takes a while. */
function paceWithin(session: Session, signal?: AbortSignal): Pause {
  let heardMs = performance.now();
  return pace(async () => {
    signal?.throwIfAborted();
    if (performance.now() - heardMs < KEEP_ALIVE_MS) return;
    await session.write('DO 1');
    heardMs = performance.now();
  });
}

function sizeRefusal({ trains, stations, consists }: Timetable): Refusal | undefined {
  if (
    trains.size <= MAX_TRAINS &&
    stations.all.size <= MAX_STATIONS &&
    consists.size <= MAX_CONSISTS
  ) {
    return undefined;
  }
  const limits = `${MAX_TRAINS} trains, ${MAX_STATIONS} stations and ${MAX_CONSISTS} consists`;
  return refuse('too-large', `A timetable can have at most ${limits}`);
}

function withTickets(report: ChangeReport, check: TicketCheck): Outcome {
  const { stranded, disrupted } = check.orders();
  const [first] = stranded.items;
  const orders = stranded.count === 1 ? '1 order' : `${stranded.count} orders`;
  return {
    report: { ...report, stranded, disrupted },
    refusal: first && refuse('strands-tickets', `${orders} would be stranded. ${first.reason}`),
  };
}
