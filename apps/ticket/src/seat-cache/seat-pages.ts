import type { Sql } from '@railseat/mysql';
import { groupBy } from '@railseat/runtime';
import { Occupancy } from '@railseat/seating';
import type { Run } from '@railseat/timetable';
import type { SeatPageEntity } from './seat-page.entity';

export type SeatPage = Readonly<SeatPageEntity>;

export type PageMasks = Pick<SeatPage, 'page' | 'masks'>;

export const NO_PAGES: readonly SeatPage[] = [];

export function sameMasks(some: readonly PageMasks[], others: readonly PageMasks[]): boolean {
  return (
    some.length === others.length &&
    some.every(({ page, masks }) =>
      others.find((other) => other.page === page)?.masks.equals(masks),
    )
  );
}

export function occupancyOf(run: Run, pages: readonly PageMasks[] | undefined): Occupancy {
  return new Occupancy(run.stops.length - 1, pages);
}

/** By run. A run that has sold nothing has no entry. */
export async function readSeatPages(
  sql: Sql,
  runIds: readonly string[],
): Promise<Map<string, SeatPage[]>> {
  if (runIds.length === 0) return new Map();
  const pages = await sql.rows<SeatPage>(
    'SELECT run_id AS runId, page, version, masks FROM seat_pages WHERE run_id IN (?)',
    [runIds],
  );
  return groupBy(pages, (page) => page.runId);
}

export async function writeSeatPages(sql: Sql, pages: readonly SeatPage[]): Promise<void> {
  if (pages.length === 0) return;
  await sql.write(
    `INSERT INTO seat_pages (run_id, page, version, masks) VALUES ? AS new
     ON DUPLICATE KEY UPDATE version = new.version, masks = new.masks`,
    [pages.map(({ runId, page, version, masks }) => [runId, page, version, masks])],
  );
}
