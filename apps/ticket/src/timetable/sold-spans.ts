import type { Sql } from '@railseat/mysql';
import { dayOf, parseRunId, slugOf } from '@railseat/timetable';
import { LRUCache } from 'lru-cache';

/** Far less than the time for which the timetable itself keeps a finished run. */
const LIFETIME_MS = 3_600_000;
const CACHED_TRAIN_DAYS = 10_000;

type Spans = Map<string, { firstDay: number; lastDay: number }>;

/** The days on which each train has sold, and its runs then, which spares MySQL made-up ids of past runs. */
export class SoldSpans {
  private readonly cache = new LRUCache<'all', Spans>({
    max: 1,
    ttl: LIFETIME_MS,
    fetchMethod: () => this.read(),
  });

  /** By the start of a run's id, which names its train and its date. */
  private readonly runs = new LRUCache<string, { id: string; train: string }[]>({
    max: CACHED_TRAIN_DAYS,
    ttl: LIFETIME_MS,
    ignoreFetchAbort: true,
    fetchMethod: (start) =>
      this.sql.rows('SELECT id, train FROM runs WHERE id LIKE ?', [`${start}-%`]),
  });

  constructor(private readonly sql: Sql) {}

  /** The number of a past run's train, if the run has sold. */
  async trainOf(runId: string): Promise<string | undefined> {
    if (!(await this.mayInclude(runId))) return undefined;
    const ofDay = await this.runs.forceFetch(runId.split('-', 2).join('-'));
    return ofDay.find(({ id }) => id === runId)?.train;
  }

  private async mayInclude(runId: string): Promise<boolean> {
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
