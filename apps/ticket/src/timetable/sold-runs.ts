import { orderIdOfHold } from '@railseat/contracts';
import type { Sql } from '@railseat/mysql';
import { groupBy, inChunks } from '@railseat/runtime';
import type { Booking } from '@railseat/timetable';
import { type Hold, ownedAllocations } from '../holds/hold';
import { readLiveHolds } from '../holds/hold-rows';

const TRAINS_PER_READ = 1000;

interface SoldRunRow {
  readonly id: string;
  /** The number that it was first sold under. */
  readonly train: string;
}

/** The runs of these trains that have ever had a hold, a few at a time. */
export async function* readRunRows(
  sql: Sql,
  trains: readonly string[],
  fromDate: string,
): AsyncGenerator<SoldRunRow[]> {
  for (const some of inChunks(trains, TRAINS_PER_READ)) {
    yield await sql.rows<SoldRunRow>(
      'SELECT id, train FROM runs WHERE train IN (?) AND service_date >= ?',
      [some, fromDate],
    );
  }
}

/** By run, a number that grows whenever one of its seats is taken or returned. */
export async function readSeatVersions(
  sql: Sql,
  runIds: readonly string[],
): Promise<Map<string, string>> {
  const rows = await sql.rows<{ id: string; version: string }>(
    'SELECT run_id AS id, SUM(version) AS version FROM seat_pages WHERE run_id IN (?) GROUP BY run_id',
    [runIds],
  );
  return new Map(rows.map(({ id, version }) => [id, version]));
}

export async function readBookings(
  sql: Sql,
  runIds: readonly string[],
): Promise<Map<string, Booking[]>> {
  const byRun = groupBy(await readLiveHolds(sql, runIds), (hold) => hold.runId);
  return new Map([...byRun].map(([runId, holds]) => [runId, holds.flatMap(bookingsOf)]));
}

function bookingsOf(hold: Hold): Booking[] {
  const orderId = orderIdOfHold({ id: hold.id, change: hold.terms.change });
  const bookings = new Map<string, Booking>();
  for (const { fromStop, toStop, seat } of ownedAllocations(hold)) {
    const key = `${fromStop}-${toStop}`;
    const seats = [...(bookings.get(key)?.seats ?? []), seat];
    bookings.set(key, { orderId, holdId: hold.id, fromStop, toStop, seats });
  }
  return [...bookings.values()];
}
