import type { OnApplicationBootstrap, OnModuleDestroy } from '@nestjs/common';
import { type Clock, Loop, readSettings, setting } from '@railseat/runtime';
import { datetimeOf } from './datetime';
import type { Sql } from './session';

const DAY_MS = 86_400_000;
const PAUSE_MS = 60_000;
const ROWS_PER_STEP = 1000;

/** Deletes the outbox's old events, which only a resend after a gap in the binlog would need. */
export class OutboxPruner implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly keptMs =
    readSettings({ outboxDays: setting.integer(1, 3650).default(7) }).outboxDays * DAY_MS;
  private readonly loop = new Loop('Pruning the outbox', PAUSE_MS, () => this.prune());

  constructor(
    private readonly sql: Sql,
    private readonly clock: Clock,
  ) {}

  onApplicationBootstrap(): void {
    this.loop.start();
  }

  onModuleDestroy(): Promise<void> {
    return this.loop.stop();
  }

  /** Looks only at the oldest rows, so that the table needs no index on time. */
  private async prune(): Promise<boolean> {
    const [oldest] = await this.sql.rows<{ seq: number | null }>(
      'SELECT MAX(seq) AS seq FROM (SELECT seq FROM outbox ORDER BY seq LIMIT ?) AS oldest',
      [ROWS_PER_STEP],
    );
    const deleted = await this.sql.write('DELETE FROM outbox WHERE seq <= ? AND created_at < ?', [
      oldest?.seq ?? 0,
      datetimeOf(this.clock.now() - this.keptMs),
    ]);
    return deleted === ROWS_PER_STEP;
  }
}
