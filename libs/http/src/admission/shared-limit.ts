import type { RedisLink } from '@railseat/redis';
import { LRUCache } from 'lru-cache';
import { RateLimiterRedis } from 'rate-limiter-flexible';

interface Window {
  endsAtMs: number;
  /** By every copy, as far as this one knows. */
  used: number;
  unreported: number;
  isReporting: boolean;
}

const MAX_KEYS = 50_000;
const MIN_REPORTED_AT_ONCE = 5;
const REPORTS_PER_WINDOW = 50;

/**
 * Counts requests by key, in memory, so that none waits for Redis. A key that keeps coming is added
 * to the count in Redis now and then, and the reply brings in what the other copies have seen.
 */
export class SharedLimit {
  private readonly windows = new LRUCache<string, Window>({ max: MAX_KEYS });
  private readonly reportedAtOnce: number;
  private store: RateLimiterRedis | undefined;

  constructor(
    private readonly redis: RedisLink,
    private readonly name: string,
    private readonly limit: number,
    private readonly windowSeconds: number,
  ) {
    this.reportedAtOnce = Math.max(MIN_REPORTED_AT_ONCE, limit / REPORTS_PER_WINDOW);
  }

  /** Gives 0 if the request may go on, or else the seconds until one may. */
  take(key: string): number {
    if (this.limit === 0) return 0;
    const nowMs = performance.now();
    let window = this.windows.get(key);
    if (!window || window.endsAtMs <= nowMs) {
      const endsAtMs = nowMs + this.windowSeconds * 1000;
      window = { endsAtMs, used: 0, unreported: 0, isReporting: false };
      this.windows.set(key, window);
    }
    const isOver = window.used >= this.limit;
    if (!isOver) {
      window.used++;
      window.unreported++;
    }
    const isDue = window.unreported >= (isOver ? 1 : this.reportedAtOnce);
    if (isDue && !window.isReporting) void this.report(key, window);
    return isOver ? Math.ceil((window.endsAtMs - nowMs) / 1000) : 0;
  }

  private async report(key: string, window: Window): Promise<void> {
    const count = window.unreported;
    window.unreported = 0;
    window.isReporting = true;
    try {
      const shared = await this.redis.use((storeClient) => {
        this.store ??= new RateLimiterRedis({
          storeClient,
          keyPrefix: `railseat:rate:${this.name}`,
          points: this.limit,
          duration: this.windowSeconds,
        });
        return this.store.penalty(key, count);
      });
      window.used = Math.max(window.used, shared.consumedPoints + window.unreported);
      window.endsAtMs = Math.min(window.endsAtMs, performance.now() + shared.msBeforeNext);
    } catch {
      // Without Redis, each copy goes by its own count.
    } finally {
      window.isReporting = false;
    }
  }
}
