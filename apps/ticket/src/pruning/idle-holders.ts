import { Injectable } from '@nestjs/common';
import {
  DAILY_MS,
  Database,
  deleteRows,
  type PruneRule,
  readRetentionMs,
  readStep,
} from '@railseat/mysql';
import { TimetableStore } from '../timetable/timetable-store';
import { isLongOver } from './run-age';

const WALK = { table: 'holders', key: 'id', columns: 'hold_ids AS holdIds', stamp: 'hold_ids' };

/** Deletes the customers and passengers whose holds are all on runs that are long over. */
@Injectable()
export class IdleHolders implements PruneRule {
  readonly name = 'idle holders';
  /** A pass looks up a hold for everyone who has travelled lately. */
  readonly passEveryMs = 7 * DAILY_MS;
  private readonly retentionMs = readRetentionMs();

  constructor(
    private readonly database: Database,
    private readonly timetables: TimetableStore,
  ) {}

  async step(after: string, nowMs: number): Promise<string | undefined> {
    const { rows, next } = await readStep<{ holdIds: string }>(this.database, WALK, after);
    // A row with no holds has no age, and may be guarding a waitlist limit at this moment.
    const holders = rows.filter(({ holdIds }) => holdIds !== '');
    if (holders.length === 0) return next;
    const holds = await this.database.rows<{ id: string; runId: string }>(
      'SELECT id, run_id AS runId FROM holds WHERE id IN (?)',
      [holders.flatMap(({ holdIds }) => holdIds.split(','))],
    );
    const timetable = this.timetables.current;
    const recent = new Set(
      holds
        .filter(({ runId }) => !isLongOver(runId, timetable, nowMs, this.retentionMs))
        .map(({ id }) => id),
    );
    const idle = holders.filter(({ holdIds }) => !holdIds.split(',').some((id) => recent.has(id)));
    await deleteRows(this.database, WALK, idle);
    return next;
  }
}
