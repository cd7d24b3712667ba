import { Injectable } from '@nestjs/common';
import type { AuditPage } from '@railseat/contracts';
import type { Auditor } from '@railseat/http';
import { Database, type Sql } from '@railseat/mysql';
import { Clock, groupBy, Unavailable } from '@railseat/runtime';
import type { Timetable } from '@railseat/timetable';
import { readLiveHolds } from '../holds/hold-rows';
import { Inventory } from '../holds/inventory';
import type { RunRow } from '../holds/run-rows';
import { isLongOver } from '../pruning/run-age';
import { readSeatPages } from '../seat-cache/seat-pages';
import { TimetableStore } from '../timetable/timetable-store';
import { CacheCheck } from './cache-check';
import { checkControls } from './control-check';
import { checkMasks, type Finding } from './mask-check';

/** Few enough that MySQL weighs each in its plan, and so reads their holds by the index. */
const RUNS_PER_PAGE = 190;
/** A page ends with the run that takes it past this, which bounds its time and memory. */
const HOLDS_PER_PAGE = 4000;
const MAX_ATTEMPTS = 10;

interface CheckedRuns {
  readonly runIds: string[];
  /** Those that may still be read from Redis. */
  readonly recentIds: string[];
  readonly holdCount: number;
  readonly findings: Finding[];
}

/** Checks holds against masks and controls, and masks against Redis. */
@Injectable()
export class InventoryAuditor implements Auditor {
  constructor(
    private readonly database: Database,
    private readonly inventory: Inventory,
    private readonly cacheCheck: CacheCheck,
    private readonly timetables: TimetableStore,
    private readonly clock: Clock,
  ) {}

  async audit(cursor: string | undefined, repair: boolean): Promise<AuditPage> {
    const { runIds, recentIds, holdCount, findings } = await this.checkRunsAfter(cursor ?? '');
    findings.push(...(await this.cacheCheck.check(recentIds)));
    if (repair) await this.repair(findings);
    return {
      checked: { runs: runIds.length, holds: holdCount },
      // Who loses a seat is for a person to decide.
      differences: findings.map((finding) => ({
        ...finding,
        repaired: repair && finding.kind !== 'double-sale' && finding.kind !== 'controls',
      })),
      nextCursor: runIds.at(-1) ?? null,
    };
  }

  private async checkRunsAfter(runId: string): Promise<CheckedRuns> {
    for (let attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
      const checked = await this.checkUnder(await this.timetables.refresh(), runId);
      if (checked) return checked;
    }
    throw new Unavailable('The timetable keeps changing');
  }

  /** Gives undefined if the timetable is not the one that the holds are under. */
  private checkUnder(timetable: Timetable, runId: string): Promise<CheckedRuns | undefined> {
    return this.database.snapshot(async (session) => {
      const [head] = await session.rows<{ revision: number }>(
        'SELECT revision FROM timetable_head',
      );
      if (head?.revision !== timetable.revision) return undefined;
      const runs = await readRunsAfter(session, runId);
      const runIds = runs.map((run) => run.id);
      const holds = await readLiveHolds(session, runIds);
      const holdsByRun = groupBy(holds, (hold) => hold.runId);
      const pages = await readSeatPages(session, runIds);
      const nowMs = this.clock.now();
      const recent = new Set(runIds.filter((id) => !isLongOver(id, timetable, nowMs)));
      const findings = runs.flatMap((run) => {
        // A run that is long over may have had its masks pruned.
        const stored = pages.get(run.id) ?? (recent.has(run.id) ? [] : undefined);
        return checkMasks(run, holdsByRun.get(run.id) ?? [], stored);
      });
      for (const [id, ofRun] of holdsByRun) {
        const run = timetable.run(id);
        // The timetable answers for a run's coaches only until it has arrived.
        if (run && nowMs < run.endMs) findings.push(...checkControls(run, ofRun));
      }
      return { runIds, recentIds: [...recent], holdCount: holds.length, findings };
    });
  }

  private async repair(findings: readonly Finding[]): Promise<void> {
    if (findings.length === 0) return;
    const runIds = findings
      .filter(({ kind }) => kind === 'seat-mask')
      .map(({ subject }) => subject);
    await this.inventory.change(async (ledger) => {
      await ledger.lockRuns(runIds);
      for (const runId of runIds) await ledger.rebuildMasks(runId);
    });
    await this.cacheCheck.repair([...new Set(findings.map(({ subject }) => subject))]);
  }
}

async function readRunsAfter(sql: Sql, runId: string): Promise<RunRow[]> {
  const runs = await sql.rows<RunRow>(
    'SELECT id, leg_count AS legCount FROM runs WHERE id > ? ORDER BY id LIMIT ?',
    [runId, RUNS_PER_PAGE],
  );
  const [last] = await sql.rows<Pick<RunRow, 'id'>>(
    'SELECT run_id AS id FROM holds WHERE run_id BETWEEN ? AND ? ORDER BY run_id LIMIT 1 OFFSET ?',
    [runs[0]?.id, runs.at(-1)?.id, HOLDS_PER_PAGE],
  );
  return last ? runs.filter(({ id }) => id <= last.id) : runs;
}
