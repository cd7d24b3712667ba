import { Injectable } from '@nestjs/common';
import type { AuditPage } from '@railseat/contracts';
import type { Auditor } from '@railseat/http';
import { Database } from '@railseat/mysql';
import { groupBy } from '@railseat/runtime';
import { readLiveHolds } from '../holds/hold-rows';
import { Inventory } from '../holds/inventory';
import type { RunRow } from '../holds/run-rows';
import { readSeatPages } from '../seat-cache/seat-pages';
import { CacheCheck } from './cache-check';
import { checkMasks, type Finding } from './mask-check';

const RUNS_PER_PAGE = 40;

/** Checks holds against masks, and masks against Redis. */
@Injectable()
export class InventoryAuditor implements Auditor {
  constructor(
    private readonly database: Database,
    private readonly inventory: Inventory,
    private readonly cacheCheck: CacheCheck,
  ) {}

  async audit(cursor: string | undefined, repair: boolean): Promise<AuditPage> {
    const { runIds, holdCount, findings } = await this.checkRunsAfter(cursor ?? '');
    findings.push(...(await this.cacheCheck.check(runIds)));
    if (repair) await this.repair(findings);
    return {
      checked: { runs: runIds.length, holds: holdCount },
      // Which of two owners keeps a seat is for a person to decide.
      differences: findings.map((finding) => ({
        ...finding,
        repaired: repair && finding.kind !== 'double-sale',
      })),
      nextCursor: runIds.length === RUNS_PER_PAGE ? (runIds.at(-1) ?? null) : null,
    };
  }

  private checkRunsAfter(
    runId: string,
  ): Promise<{ runIds: string[]; holdCount: number; findings: Finding[] }> {
    return this.database.snapshot(async (session) => {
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
