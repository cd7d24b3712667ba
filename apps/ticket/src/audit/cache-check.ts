import { Injectable } from '@nestjs/common';
import { Database } from '@railseat/mysql';
import { setTimeout as pause } from 'node:timers/promises';
import { RedisSeats } from '../seat-cache/redis-seats';
import { SeatCache } from '../seat-cache/seat-cache';
import { readSeatPages, type SeatPage } from '../seat-cache/seat-pages';
import { differingPages, type Finding, masksByPage } from './mask-check';

/** How far Redis may trail a commit. */
const ALLOWED_LAG_MS = 1000;

/** Compares Redis with MySQL on a live system, where Redis is always a moment behind. */
@Injectable()
export class CacheCheck {
  constructor(
    private readonly redis: RedisSeats,
    private readonly cache: SeatCache,
    private readonly database: Database,
  ) {}

  /** A page is wrong if it differs now, and Redis has not touched it after the allowed lag. */
  async check(runIds: readonly string[]): Promise<Finding[]> {
    const suspects = await this.differences(runIds);
    if (suspects.size === 0) return [];
    await pause(ALLOWED_LAG_MS);
    const later = await this.differences([...suspects.keys()]);
    return [...later].flatMap(([subject, pages]) => {
      const stuck = pages.filter((page) => suspects.get(subject)?.includes(page));
      if (stuck.length === 0) return [];
      return {
        kind: 'cache',
        subject,
        detail: `Redis differs from MySQL on ${stuck.join(', ')}`,
      } as const;
    });
  }

  async repair(runIds: readonly string[]): Promise<void> {
    await this.cache.reload(await this.redis.read(runIds));
  }

  /** By run: each differing page, named with the version that Redis has of it. */
  private async differences(runIds: readonly string[]): Promise<Map<string, string[]>> {
    const loaded = (await this.redis.read(runIds)).filter((run) => run.checkedAtMs !== undefined);
    const stored = await readSeatPages(
      this.database,
      loaded.map((run) => run.runId),
    );
    const differences = new Map<string, string[]>();
    for (const { runId, pages } of loaded) {
      const truth = stored.get(runId) ?? [];
      const ahead = pages
        .filter(({ page, version }) => version > versionOf(truth, page))
        .map(({ page }) => page);
      const wrong = new Set([...differingPages(masksByPage(pages), masksByPage(truth)), ...ahead]);
      if (wrong.size === 0) continue;
      differences.set(
        runId,
        [...wrong].map((page) => `page ${page} (version ${versionOf(pages, page)})`),
      );
    }
    return differences;
  }
}

function versionOf(pages: readonly SeatPage[], page: number): number {
  return pages.find((candidate) => candidate.page === page)?.version ?? 0;
}
