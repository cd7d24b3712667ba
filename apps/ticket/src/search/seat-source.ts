import { Injectable } from '@nestjs/common';
import { type Reading, SeatCache } from '../seat-cache/seat-cache';

/** Such a run may cost a read of Redis, a read of MySQL and a script, which is ten times the second. */
const MAX_QUIET_RUNS_THROUGH_REDIS_PER_SECOND = 200;

/**
 * Chooses where searches get seats from. Redis has the runs that have just changed. The others it
 * mostly lacks or no longer trusts, so when searches range over very many, MySQL alone is asked.
 */
@Injectable()
export class SeatSource {
  private second = 0;
  private allowance = 0;

  constructor(private readonly cache: SeatCache) {}

  async read(changedIds: readonly string[], quietIds: readonly string[]): Promise<Reading> {
    const allowed = this.allow(quietIds.length);
    const storedIds = quietIds.slice(allowed);
    const [cached, stored] = await Promise.all([
      this.cache.readWithSources([...changedIds, ...quietIds.slice(0, allowed)], 'search'),
      this.cache.readStored(storedIds),
    ]);
    return {
      pages: new Map([...cached.pages, ...stored]),
      fromMysql: new Set([...cached.fromMysql, ...storedIds]),
    };
  }

  private allow(wanted: number): number {
    const second = Math.floor(performance.now() / 1000);
    if (second !== this.second) this.allowance = MAX_QUIET_RUNS_THROUGH_REDIS_PER_SECOND;
    this.second = second;
    const allowed = Math.min(wanted, this.allowance);
    this.allowance -= allowed;
    return allowed;
  }
}
