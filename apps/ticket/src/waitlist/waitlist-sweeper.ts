import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Database } from '@railseat/mysql';
import { Clock, Loop } from '@railseat/runtime';
import { Inventory } from '../holds/inventory';
import { TimetableStore } from '../timetable/timetable-store';
import { lockEntries, readAwaitedRuns, readOverdue, updateEntries } from './entry-rows';
import { WaitlistServer } from './waitlist-server';

const PAUSE_MS = 1000;
const OVERDUE_BATCH = 500;
const RUNS_PER_BATCH = 20;

/** Ends entries at their deadline, and serves those that a new timetable has made room for. */
@Injectable()
export class WaitlistSweeper implements OnApplicationBootstrap, OnModuleDestroy {
  private servedRevision: number | undefined;
  private readonly loop = new Loop('The sweep of the waitlist', PAUSE_MS, async () => {
    await this.serveAfterNewTimetable();
    return this.expireOverdue();
  });

  constructor(
    private readonly server: WaitlistServer,
    private readonly inventory: Inventory,
    private readonly timetables: TimetableStore,
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  onApplicationBootstrap(): void {
    this.loop.start();
  }

  onModuleDestroy(): Promise<void> {
    return this.loop.stop();
  }

  private async expireOverdue(): Promise<boolean> {
    const overdue = await readOverdue(this.database, this.clock.now(), OVERDUE_BATCH);
    if (overdue.length === 0) return false;
    await this.database.transaction(async (session) => {
      const locked = await lockEntries(
        session,
        overdue.map(({ seq }) => seq),
      );
      const waiting = locked.filter(({ status }) => status === 'waiting');
      await updateEntries(
        session,
        waiting.map((entry) => ({ ...entry, status: 'expired' })),
      );
    });
    return overdue.length === OVERDUE_BATCH;
  }

  private async serveAfterNewTimetable(): Promise<void> {
    const { revision } = this.timetables.current;
    if (revision === this.servedRevision) return;
    for (let after: string | undefined = ''; after !== undefined;) {
      const runIds = await readAwaitedRuns(this.database, after, RUNS_PER_BATCH);
      if (runIds.length === 0) break;
      await this.inventory.change(async (ledger) => {
        await ledger.lockRuns(runIds);
        await this.server.serve(ledger, ledger.lockedRunIds);
      });
      after = runIds.at(-1);
    }
    this.servedRevision = revision;
  }
}
