import { Injectable } from '@nestjs/common';
import { type Refusal, refuse } from '@railseat/contracts';
import { Database } from '@railseat/mysql';
import { type SearchKey, searchKeyOf } from '../search/traffic';
import type { PinnedRouteEntity } from './pin.entity';

const MAX_PINS = 50;

/** The routes that admins have pinned. */
@Injectable()
export class Pins {
  constructor(private readonly database: Database) {}

  async all(): Promise<SearchKey[]> {
    const rows = await this.database.rows<PinnedRouteEntity>(
      'SELECT from_place AS `from`, to_place AS `to`, boarding_date AS date FROM pinned_routes',
    );
    return rows.map(({ from, to, date }) => searchKeyOf({ from, to, date: date || undefined }));
  }

  async add({ id, from, to, date = '' }: SearchKey): Promise<Refusal | undefined> {
    if ((await this.all()).filter((pin) => pin.id !== id).length >= MAX_PINS) {
      return refuse('too-large', `At most ${MAX_PINS} routes can be pinned`);
    }
    await this.database.write(
      `INSERT INTO pinned_routes (from_place, to_place, boarding_date) VALUES (?, ?, ?)
       ON DUPLICATE KEY UPDATE boarding_date = boarding_date`,
      [from, to, date],
    );
    return undefined;
  }

  async remove({ from, to, date = '' }: SearchKey): Promise<void> {
    await this.database.write(
      'DELETE FROM pinned_routes WHERE from_place = ? AND to_place = ? AND boarding_date = ?',
      [from, to, date],
    );
  }
}
