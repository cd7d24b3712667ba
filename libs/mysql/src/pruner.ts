import type { OnApplicationBootstrap, OnModuleDestroy } from '@nestjs/common';
import { type Clock, log, Loop } from '@railseat/runtime';
import { setTimeout as pause } from 'node:timers/promises';
import type { Database } from './database';
import { datetimeOf } from './datetime';
import type { PruningEntity } from './pruning.entity';

const PAUSE_MS = 60_000;
/** Other copies leave a rule alone for this long once a step has begun. A failed step waits as long. */
const LEASE_MS = 60_000;
/** Pruning works for at most a fifth of the time. */
const REST_PER_WORK = 4;
const MAX_CLOCK_SKEW_MS = 3_600_000;

/** Says what to delete from a table, in passes over it that are made of small steps. */
export interface PruneRule {
  readonly name: string;
  readonly passEveryMs: number;
  /**
   * Prunes a bounded number of rows after a position, which is empty at first. Gives the next
   * position, or undefined at the end. It must be safe to run twice, also at once.
   */
  step(after: string, nowMs: number): Promise<string | undefined>;
  /** Puts back what is needed again, after the clock has been set back. */
  undo?(nowMs: number): Promise<void>;
}

/** Runs a service's rules in the background. Their positions are in MySQL, so copies share a pass. */
export class Pruner implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly rules: PruneRule[] = [];
  private readonly loop = new Loop('Pruning', PAUSE_MS, () => this.stepAll());

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  /** Must come before the application starts. */
  add(...rules: PruneRule[]): void {
    this.rules.push(...rules);
  }

  async onApplicationBootstrap(): Promise<void> {
    await this.database.write('INSERT IGNORE INTO pruning (rule, position, due_at) VALUES ?', [
      this.rules.map(({ name }) => [name, '', datetimeOf(0)]).sort(),
    ]);
    // Before the first sale, which may need what was pruned.
    await this.followClockBack(await this.now());
    this.loop.start();
  }

  onModuleDestroy(): Promise<void> {
    return this.loop.stop();
  }

  private async stepAll(): Promise<boolean> {
    const startMs = performance.now();
    const nowMs = await this.now();
    await this.followClockBack(nowMs);
    let more = false;
    for (const [rule, progress] of await this.readProgress()) {
      if (progress.dueAt.getTime() > nowMs) continue;
      try {
        more = (await this.step(rule, progress, nowMs)) || more;
      } catch (err) {
        log.warn({ err, rule: rule.name }, 'A step of pruning failed, and will be tried again');
      }
    }
    if (more) await pause(REST_PER_WORK * (performance.now() - startMs));
    return more;
  }

  /** Gives whether the pass goes on. */
  private async step(rule: PruneRule, progress: PruningEntity, nowMs: number): Promise<boolean> {
    if (!(await this.advance(progress, progress.position, nowMs + LEASE_MS))) return false;
    const next = await rule.step(progress.position, nowMs);
    const leased = {
      rule: rule.name,
      position: progress.position,
      dueAt: new Date(nowMs + LEASE_MS),
    };
    await this.advance(leased, next ?? '', next === undefined ? nowMs + rule.passEveryMs : nowMs);
    return next !== undefined;
  }

  private async followClockBack(nowMs: number): Promise<void> {
    for (const [rule, progress] of await this.readProgress()) {
      if (progress.dueAt.getTime() <= nowMs + rule.passEveryMs + MAX_CLOCK_SKEW_MS) continue;
      await rule.undo?.(nowMs);
      await this.advance(progress, '', nowMs);
    }
  }

  /** Gives false if another copy has moved it first. */
  private async advance(from: PruningEntity, position: string, dueAtMs: number): Promise<boolean> {
    const matched = await this.database.update(
      'UPDATE pruning SET position = ?, due_at = ? WHERE rule = ? AND position = ? AND due_at = ?',
      [position, datetimeOf(dueAtMs), from.rule, from.position, from.dueAt],
    );
    return matched > 0;
  }

  private async readProgress(): Promise<[PruneRule, PruningEntity][]> {
    const rows = await this.database.rows<PruningEntity>(
      'SELECT rule, position, due_at AS dueAt FROM pruning',
    );
    return this.rules.flatMap((rule) =>
      rows
        .filter((row) => row.rule === rule.name)
        .map((row): [PruneRule, PruningEntity] => [rule, row]),
    );
  }

  /** A host whose clock is ahead of MySQL's deletes nothing early. */
  private async now(): Promise<number> {
    const [server] = await this.database.rows<{ now: Date }>('SELECT UTC_TIMESTAMP(3) AS now');
    return this.clock.now() - Math.max(0, Date.now() - (server?.now.getTime() ?? 0));
  }
}
