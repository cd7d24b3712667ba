import { Injectable } from '@nestjs/common';
import { Database, errorCodeOf } from '@railseat/mysql';
import { Clock, Unavailable } from '@railseat/runtime';
import { SeatCache } from '../seat-cache/seat-cache';
import { TimetableStore } from '../timetable/timetable-store';
import { WaitlistServer } from '../waitlist/waitlist-server';
import { Ledger } from './ledger';

const MAX_ATTEMPTS = 5;

/**
 * Runs changes to the inventory: in one transaction, under the published timetable, and with freed
 * seats going to the waitlist before anyone else can see them.
 */
@Injectable()
export class Inventory {
  constructor(
    private readonly database: Database,
    private readonly timetables: TimetableStore,
    private readonly cache: SeatCache,
    private readonly waitlist: WaitlistServer,
    private readonly clock: Clock,
  ) {}

  /** `work` may run more than once, and must have no effect outside its ledger. */
  async change<T>(work: (ledger: Ledger) => Promise<T>): Promise<T> {
    for (let attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
      const committed = await this.attempt(work);
      if (committed) return committed.result;
      await this.timetables.refresh();
    }
    throw new Unavailable('The inventory is being changed by others');
  }

  /** Gives undefined if it must be tried again on a fresh view. */
  private async attempt<T>(
    work: (ledger: Ledger) => Promise<T>,
  ): Promise<{ result: T } | undefined> {
    const committing = this.database.transaction(async (session) => {
      // The shared lock keeps a new timetable from being published until this commits.
      const [head] = await session.rows<{ revision: number }>(
        'SELECT revision FROM timetable_head WHERE id = 1 FOR SHARE',
      );
      const timetable = this.timetables.current;
      if (head?.revision !== timetable.revision) return undefined;
      const ledger = new Ledger(session, timetable, this.clock.now());
      const result = await work(ledger);
      await this.waitlist.serve(ledger, [...ledger.freedRunIds]);
      session.deferWrites();
      return { result, changes: await ledger.flush() };
    });
    const committed = await committing.catch((error: unknown) => {
      // A rival made the same hold or holder first. The next attempt sees it.
      if (errorCodeOf(error) === 'ER_DUP_ENTRY') return undefined;
      throw error;
    });
    if (committed) await this.cache.applyCommit(committed.changes);
    return committed;
  }
}
