import { Injectable } from '@nestjs/common';
import {
  DAILY_MS,
  Database,
  type PruneRule,
  readRetentionMs,
  ROWS_PER_STEP,
  readStep,
  type Step,
} from '@railseat/mysql';
import { Inventory } from '../holds/inventory';
import { markPruned } from '../holds/run-rows';
import { TimetableStore } from '../timetable/timetable-store';
import { isLongOver } from './run-age';

const RUNS = { table: 'runs', key: 'id', columns: 'id, is_pruned AS isPruned' };

/**
 * Deletes the masks of runs that are long over, and their holds that ended unpaid. Paid holds stay,
 * so a ledger can make the masks again if the clock was wrong.
 */
@Injectable()
export class DepartedRuns implements PruneRule {
  readonly name = 'departed runs';
  readonly passEveryMs = DAILY_MS;
  private readonly retentionMs = readRetentionMs();

  constructor(
    private readonly database: Database,
    private readonly timetables: TimetableStore,
    private readonly inventory: Inventory,
  ) {}

  /** One run at most. Its masks go last, so a pass visits only the runs that are still to do. */
  async step(after: string, nowMs: number): Promise<string | undefined> {
    const runs = await this.database.rows<{ id: string }>(
      'SELECT DISTINCT run_id AS id FROM seat_pages WHERE run_id > ? ORDER BY run_id LIMIT ?',
      [after, ROWS_PER_STEP],
    );
    const timetable = await this.timetables.refresh();
    const due = runs.find(({ id }) => isLongOver(id, timetable, nowMs, this.retentionMs));
    if (!due) return runs[ROWS_PER_STEP - 1]?.id;
    if (await this.hasUnfinishedWork(due.id)) return due.id;

    // A change's hold stays, since it is what answers a repeat of the change's key.
    const ended = await this.database.rows<{ seq: number }>(
      `SELECT seq FROM holds WHERE run_id = ? AND status IN ('cancelled', 'expired')
       AND kind <> 'change' LIMIT ?`,
      [due.id, ROWS_PER_STEP],
    );
    const seqs = ended.map(({ seq }) => seq);
    if (seqs.length > 0) await this.database.write('DELETE FROM holds WHERE seq IN (?)', [seqs]);
    if (seqs.length === ROWS_PER_STEP) return after;
    await this.database.transaction(async (session) => {
      await markPruned(session, due.id, true);
      await session.write('DELETE FROM seat_pages WHERE run_id = ?', [due.id]);
    });
    return due.id;
  }

  async undo(nowMs: number): Promise<void> {
    const timetable = await this.timetables.refresh();
    for (let after: string | undefined = ''; after !== undefined;) {
      const step: Step<{ id: string; isPruned: number }> = await readStep(
        this.database,
        RUNS,
        after,
      );
      for (const { id, isPruned } of step.rows) {
        if (!isPruned || isLongOver(id, timetable, nowMs)) continue;
        await this.inventory.change((ledger) => ledger.lockRuns([id]));
      }
      after = step.next;
    }
  }

  /** A hold that `order` has yet to settle, or to hear about. */
  private async hasUnfinishedWork(runId: string): Promise<boolean> {
    const found = await this.database.rows(
      `SELECT 1 FROM holds WHERE run_id = ?
       AND (status = 'held' OR id IN (SELECT hold_id FROM hold_notices)) LIMIT 1`,
      [runId],
    );
    return found.length > 0;
  }
}
