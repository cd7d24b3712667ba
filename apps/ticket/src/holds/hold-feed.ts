import { Injectable } from '@nestjs/common';
import type { HoldListing, HoldNotice, HoldView } from '@railseat/contracts';
import { Database, datetimeOf } from '@railseat/mysql';
import { Clock } from '@railseat/runtime';
import { TimetableStore } from '../timetable/timetable-store';
import { readHolds } from './hold-rows';
import { viewOf } from './hold-view';
import type { HoldEntity, HoldNoticeEntity } from './hold.entity';

type ListedHold = Pick<HoldEntity, 'seq' | 'id' | 'runId' | 'kind' | 'status'> & {
  isYoung: number;
};

/** Small enough that reviewing a page holds up no sale for long. */
const HOLDS_PER_PAGE = 400;
const NOTICES_PER_PAGE = 1000;
/** An order follows its hold within milliseconds, unless something has failed. */
const ORDER_GRACE_MS = 15_000;

/** Lets `order` find the holds that it does not know about, or has an old view of. */
@Injectable()
export class HoldFeed {
  constructor(
    private readonly database: Database,
    private readonly timetables: TimetableStore,
    private readonly clock: Clock,
  ) {}

  async get(ids: readonly string[]): Promise<HoldView[]> {
    const holds = await readHolds(this.database, ids);
    if (holds.length === 0) return [];
    // A hold's new version must not be shown with the times from before it.
    const timetable = await this.timetables.refresh();
    return holds.map((hold) => viewOf(hold, timetable));
  }

  async list(afterSeq: number | undefined): Promise<HoldListing> {
    const fromSeq = afterSeq ?? (await this.reviewedThroughSeq());
    const youngSpan = [-ORDER_GRACE_MS, ORDER_GRACE_MS].map((ms) =>
      datetimeOf(this.clock.now() + ms),
    );
    const rows = await this.database.session(async (session) => {
      // A hold whose commit is slow must be seen, or the cursor would pass it for good.
      await session.write('SET TRANSACTION ISOLATION LEVEL READ UNCOMMITTED');
      return session.rows<ListedHold>(
        `SELECT seq, id, run_id AS runId, kind, status, created_at BETWEEN ? AND ? AS isYoung
         FROM holds WHERE seq > ? ORDER BY seq LIMIT ?`,
        [...youngSpan, fromSeq, HOLDS_PER_PAGE],
      );
    });
    const firstYoung = rows.findIndex((row) => row.isYoung);
    const old = firstYoung < 0 ? rows : rows.slice(0, firstYoung);
    return {
      // Holds of other kinds come with a notice, so they cannot be missed.
      holds: old
        .filter(({ kind }) => kind === 'order')
        .map(({ id, runId, status }) => ({ id, runId, status })),
      throughSeq: old.at(-1)?.seq ?? fromSeq,
      more: old.length === HOLDS_PER_PAGE,
    };
  }

  async markReviewed(throughSeq: number): Promise<void> {
    await this.database.write('UPDATE hold_review SET through_seq = GREATEST(through_seq, ?)', [
      throughSeq,
    ]);
  }

  async notices(afterSeq: number): Promise<HoldNotice[]> {
    const rows = await this.database.rows<HoldNoticeEntity>(
      'SELECT seq, hold_id AS holdId FROM hold_notices WHERE seq > ? ORDER BY seq LIMIT ?',
      [afterSeq, NOTICES_PER_PAGE],
    );
    const views = new Map(
      (await this.get(rows.map((row) => row.holdId))).map((view) => [view.id, view]),
    );
    return rows.flatMap(({ seq, holdId }) => {
      const hold = views.get(holdId);
      return hold ? { seq, hold } : [];
    });
  }

  async dropNotices(seqs: readonly number[]): Promise<void> {
    if (seqs.length > 0)
      await this.database.write('DELETE FROM hold_notices WHERE seq IN (?)', [seqs]);
  }

  private async reviewedThroughSeq(): Promise<number> {
    const [row] = await this.database.rows<{ seq: number }>(
      'SELECT through_seq AS seq FROM hold_review',
    );
    return row?.seq ?? 0;
  }
}
