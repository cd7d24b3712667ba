import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Database } from '@railseat/mysql';
import { Clock, Loop } from '@railseat/runtime';
import type { Run } from '@railseat/timetable';
import { SaleRules } from '../booking/sale-rules';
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
  private readonly loop = new Loop('The sweep of the waitlist', PAUSE_MS, async () => {
    await this.serveAllIfBehind();
    return this.expireOverdue();
  });

  constructor(
    private readonly server: WaitlistServer,
    private readonly rules: SaleRules,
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

  private async serveAllIfBehind(): Promise<void> {
    const [timetable, nowMs] = [this.timetables.current, this.clock.now()];
    if (!this.server.isBehind(timetable, nowMs)) return;
    let untilMs = Infinity;
    for (let after: string | undefined = ''; after !== undefined;) {
      const runIds = await readAwaitedRuns(this.database, after, RUNS_PER_BATCH);
      if (runIds.length === 0) break;
      await this.inventory.change(async (ledger) => {
        await ledger.lockRuns(runIds);
        await this.server.serve(ledger, ledger.lockedRunIds);
      });
      const runs = runIds.flatMap((runId) => timetable.run(runId) ?? []);
      untilMs = Math.min(untilMs, ...runs.map((run) => this.nextOpeningMs(run, nowMs)));
      after = runIds.at(-1);
    }
    this.server.markServed(timetable, untilMs);
  }

  /** Later times can put a stop that has entries waiting back before its opening of sale. */
  private nextOpeningMs(run: Run, nowMs: number): number {
    const openings = run.stops.map((_, stop) => this.rules.opensAtMs(run, stop));
    return Math.min(...openings.filter((opensAtMs) => opensAtMs > nowMs));
  }
}
