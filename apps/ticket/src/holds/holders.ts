import type { Sql } from '@railseat/mysql';
import type { Hold } from './hold';

interface HoldSource {
  glanceAtHolds(ids: readonly string[]): Promise<void>;
  glance(id: string): Hold | undefined;
}

/**
 * Customers and passengers, as rows to lock, each with the holds that the booking rules must weigh.
 * A row lists only ids, so nothing that later happens to a hold has to be copied into it.
 */
export class Holders {
  private readonly holdIds = new Map<string, readonly string[]>();
  private readonly stored = new Set<string>();
  private readonly changed = new Set<string>();

  constructor(
    private readonly sql: Sql,
    private readonly holds: HoldSource,
  ) {}

  /** A holder that has no row yet is guarded by its key: of two rival inserts one fails, and retries. */
  async lock(holderIds: Iterable<string>): Promise<void> {
    const wanted = [...new Set(holderIds)].filter((id) => !this.holdIds.has(id));
    if (wanted.length === 0) return;
    const rows = await this.sql.rows<{ id: string; holdIds: string }>(
      'SELECT id, hold_ids AS holdIds FROM holders WHERE id IN (?) ORDER BY id FOR UPDATE',
      [wanted],
    );
    for (const id of wanted) this.holdIds.set(id, []);
    for (const { id, holdIds } of rows) {
      this.holdIds.set(id, holdIds === '' ? [] : holdIds.split(','));
      this.stored.add(id);
    }
    // Their runs are not locked. That is safe, since others can only end these holds.
    await this.holds.glanceAtHolds(rows.flatMap(({ id }) => this.holdIds.get(id) ?? []));
  }

  holdsOf(holderId: string): Hold[] {
    const ids = this.holdIds.get(holderId);
    if (!ids) throw new Error('The holder is not locked');
    return ids.flatMap((id) => this.holds.glance(id) ?? []);
  }

  set(holderId: string, holds: readonly Hold[]): void {
    this.holdIds.set(
      holderId,
      holds.map((hold) => hold.id),
    );
    this.changed.add(holderId);
  }

  async flush(): Promise<void> {
    const rows = [...this.changed]
      .sort()
      .map((id) => [id, this.holdIds.get(id)?.join(',')] as const);
    const insert = 'INSERT INTO holders (id, hold_ids) VALUES ?';
    const fresh = rows.filter(([id]) => !this.stored.has(id));
    if (fresh.length > 0) await this.sql.write(insert, [fresh]);
    if (fresh.length === rows.length) return;
    const known = rows.filter(([id]) => this.stored.has(id));
    await this.sql.write(`${insert} AS new ON DUPLICATE KEY UPDATE hold_ids = new.hold_ids`, [
      known,
    ]);
  }
}
