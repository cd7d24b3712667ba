import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { Database, type Sql } from '@railseat/mysql';
import { Clock, Loop } from '@railseat/runtime';
import { ownedAllocations } from '../holds/hold';
import { Ledger } from '../holds/ledger';
import { TimetableStore } from './timetable-store';
import type { TimetableDisruptionEntity } from './timetable.entities';

export type QueuedDisruption = Omit<TimetableDisruptionEntity, 'seq'>;

const POLL_MS = 500;
const HOLDS_PER_BATCH = 200;

export async function queueDisruptions(
  sql: Sql,
  disruptions: readonly QueuedDisruption[],
): Promise<void> {
  if (disruptions.length === 0) return;
  await sql.write('INSERT INTO timetable_disruptions (hold_id, run_id, reason) VALUES ?', [
    disruptions.map(({ holdId, runId, reason }) => [holdId, runId, reason]),
  ]);
}

/**
 * Marks the holds that a published change has disrupted. That takes their runs' locks, so it is done
 * afterwards and a few at a time, or retiming a whole network would stop every sale for seconds.
 */
@Injectable()
export class Disruptions implements OnModuleInit, OnModuleDestroy {
  private readonly loop = new Loop('Passing on disruptions', POLL_MS, () => this.passOnSome());

  constructor(
    private readonly database: Database,
    private readonly store: TimetableStore,
    private readonly clock: Clock,
  ) {}

  onModuleInit(): void {
    this.loop.start();
  }

  onModuleDestroy(): Promise<void> {
    return this.loop.stop();
  }

  /** Gives whether more may be waiting. */
  private async passOnSome(): Promise<boolean> {
    if ((await this.database.rows('SELECT 1 FROM timetable_disruptions LIMIT 1')).length === 0)
      return false;
    return this.database.transaction(async (session) => {
      const queued = await session.rows<TimetableDisruptionEntity>(
        `SELECT seq, hold_id AS holdId, run_id AS runId, reason FROM timetable_disruptions
         ORDER BY seq LIMIT ? FOR UPDATE SKIP LOCKED`,
        [HOLDS_PER_BATCH],
      );
      if (queued.length === 0) return false;
      const ledger = new Ledger(session, this.store.current, this.clock.now());
      await ledger.lockRuns(queued.map(({ runId }) => runId));
      await ledger.loadHolds(queued.map(({ holdId }) => holdId));
      for (const { holdId, reason } of queued) {
        const hold = ledger.hold(holdId);
        if (hold && ownedAllocations(hold).length > 0) ledger.disrupt(hold, reason);
      }
      await ledger.flush();
      await session.write('DELETE FROM timetable_disruptions WHERE seq IN (?)', [
        queued.map(({ seq }) => seq),
      ]);
      return true;
    });
  }
}
