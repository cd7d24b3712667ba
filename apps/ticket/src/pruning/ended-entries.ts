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
import type { EntryTerms } from '../waitlist/entry';
import type { EntryEntity } from '../waitlist/entry.entity';
import { isLongOver } from './run-age';

type Row = Pick<EntryEntity, 'status' | 'terms'>;

const WALK = {
  table: 'waitlist_entries',
  key: 'seq',
  columns: 'status, terms',
};

/**
 * Deletes waitlist entries that got no seats, once their every run is long over, so that a repeat
 * cannot join again. A fulfilled one stays: its id is its order's too, and must not be used again.
 */
@Injectable()
export class EndedEntries implements PruneRule {
  readonly name = 'ended waitlist entries';
  readonly passEveryMs = DAILY_MS;
  private readonly retentionMs = readRetentionMs();

  constructor(
    private readonly database: Database,
    private readonly timetables: TimetableStore,
  ) {}

  async step(after: string, nowMs: number): Promise<string | undefined> {
    const hasEnded = ({ status, terms }: Row): boolean =>
      status !== 'waiting' &&
      status !== 'fulfilled' &&
      (JSON.parse(terms) as EntryTerms).choices.every(({ runId }) =>
        isLongOver(runId, this.timetables.current, nowMs, this.retentionMs),
      );
    const { rows, next } = await readStep<Row>(this.database, WALK, after);
    await deleteRows(this.database, WALK, rows.filter(hasEnded));
    return next;
  }
}
