import type { Sql } from '@railseat/mysql';
import { dayOf, parseRunId, slugOf } from '@railseat/timetable';
import { LRUCache } from 'lru-cache';

/** Far less than the time for which the timetable itself keeps a finished run. */
const LIFETIME_MS = 3_600_000;

type Spans = Map<string, { firstDay: number; lastDay: number }>;

/** The first and last day on which each train has sold, which spares MySQL made-up ids of past runs. */
export class SoldSpans {
  private readonly cache = new LRUCache<'all', Spans>({
    max: 1,
    ttl: LIFETIME_MS,
    fetchMethod: () => this.read(),
  });

  constructor(private readonly sql: Sql) {}

  async mayInclude(runId: string): Promise<boolean> {
    const parts = parseRunId(runId);
    if (!parts) return false;
    const span = (await this.cache.forceFetch('all')).get(parts.slug);
    return span !== undefined && span.firstDay <= parts.day && parts.day <= span.lastDay;
  }

  private async read(): Promise<Spans> {
    const rows = await this.sql.rows<{ train: string; first: string; last: string }>(
      `SELECT train, CAST(MIN(service_date) AS CHAR) AS first, CAST(MAX(service_date) AS CHAR) AS last
       FROM runs GROUP BY train`,
    );
    const spans: Spans = new Map();
    for (const { train, first, last } of rows) {
      const { firstDay = Infinity, lastDay = -Infinity } = spans.get(slugOf(train)) ?? {};
      spans.set(slugOf(train), {
        firstDay: Math.min(firstDay, dayOf(first)),
        lastDay: Math.max(lastDay, dayOf(last)),
      });
    }
    return spans;
  }
}
