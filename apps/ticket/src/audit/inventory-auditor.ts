import { Injectable } from '@nestjs/common';
import type { AuditPage } from '@railseat/contracts';
import type { Auditor } from '@railseat/http';
import { Database } from '@railseat/mysql';
import { Clock, groupBy, Unavailable } from '@railseat/runtime';
import type { Timetable } from '@railseat/timetable';
import { readLiveHolds } from '../holds/hold-rows';
import { Inventory } from '../holds/inventory';
import type { RunRow } from '../holds/run-rows';
import { endMsOf } from '../operations/targets';
import { readSeatPages } from '../seat-cache/seat-pages';
import { TimetableStore } from '../timetable/timetable-store';
import { CacheCheck } from './cache-check';
import { checkControls } from './control-check';
import { checkMasks, type Finding } from './mask-check';

const RUNS_PER_PAGE = 40;
const MAX_ATTEMPTS = 10;

interface CheckedRuns {
  readonly runIds: string[];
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
    const { runIds, holdCount, findings } = await this.checkRunsAfter(cursor ?? '');
    findings.push(...(await this.cacheCheck.check(runIds)));
    if (repair) await this.repair(findings);
    return {
      checked: { runs: runIds.length, holds: holdCount },
      // Who loses a seat is for a person to decide.
      differences: findings.map((finding) => ({
        ...finding,
        repaired: repair && finding.kind !== 'double-sale' && finding.kind !== 'controls',
      })),
      nextCursor: runIds.length === RUNS_PER_PAGE ? (runIds.at(-1) ?? null) : null,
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
      const runs = await session.rows<RunRow>(
        'SELECT id, leg_count AS legCount FROM runs WHERE id > ? ORDER BY id LIMIT ?',
        [runId, RUNS_PER_PAGE],
      );
      const runIds = runs.map((run) => run.id);
      const holds = await readLiveHolds(session, runIds);
      const holdsByRun = groupBy(holds, (hold) => hold.runId);
      const pages = await readSeatPages(session, runIds);
      const findings = runs.flatMap((run) =>
        checkMasks(run, holdsByRun.get(run.id) ?? [], pages.get(run.id) ?? []),
      );
      for (const [id, ofRun] of holdsByRun) {
        const run = timetable.run(id);
        // The timetable answers for a run's coaches only until it has arrived.
        if (run && this.clock.now() < endMsOf(run)) findings.push(...checkControls(run, ofRun));
      }
      return { runIds, holdCount: holds.length, findings };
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
