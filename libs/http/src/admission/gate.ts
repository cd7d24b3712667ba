export interface GateLimits {
  /** How many requests are worked on at once. */
  readonly maxInFlight: number;
  /** How many may come while every place is taken, before it counts as overload. */
  readonly maxBurst: number;
}

interface Waiter {
  readonly sinceMs: number;
  readonly resolve: (admitted: boolean) => void;
}

/** In overload the line is kept to what gets done in this time. */
export const PACE_MS = 100;
/** The work in hand is kept to this many times as much. Less would shrink batches, and so the pace. */
const PACES_IN_HAND = 4;
export const MAX_WAIT_MS = 10_000;
/** A rush is over when no request has had to wait for this long. */
export const CALM_MS = 1000;
/** Fewer would make batches too small to get the pace back up. */
const MIN_PACE = 32;

/**
 * Bounds the work in hand. Others wait in line, so a burst is served however slow the machine is.
 * Overload is told from a burst by count: it is when requests go on finding no place. Then the line
 * is cut short, and most are refused on arrival.
 */
export class Gate {
  private readonly ordinary: Waiter[] = [];
  private readonly urgent: Waiter[] = [];
  private inFlight = 0;
  private crowdedCount = 0;
  private crowdedAtMs = -Infinity;
  private pace: number;
  private finished = 0;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly limits: GateLimits) {
    this.pace = limits.maxInFlight / PACES_IN_HAND;
  }

  /** Whether the line is full, in which case the request must be refused. */
  turnsAway(isUrgent: boolean): boolean {
    const { maxBurst } = this.limits;
    if (isUrgent) return this.urgent.length >= maxBurst;
    if (this.ordinary.length < (this.isOverloaded ? Math.min(this.pace, maxBurst) : maxBurst))
      return false;
    this.noteCrowding();
    return true;
  }

  /** After `true`, call `leave` once. Urgent requests go ahead of all others. */
  enter(isUrgent: boolean): boolean | Promise<boolean> {
    if (this.hasPlace) {
      this.inFlight++;
      return true;
    }
    if (this.turnsAway(isUrgent)) return false;
    this.noteCrowding();
    return new Promise((resolve) => {
      (isUrgent ? this.urgent : this.ordinary).push({ sinceMs: performance.now(), resolve });
    });
  }

  leave(): void {
    this.inFlight--;
    this.finished++;
    this.admitWaiting();
  }

  private get isOverloaded(): boolean {
    return this.crowdedCount > this.limits.maxBurst;
  }

  private get hasPlace(): boolean {
    const { maxInFlight } = this.limits;
    const bound = this.isOverloaded ? PACES_IN_HAND * this.pace : Infinity;
    return this.inFlight < Math.min(bound, maxInFlight);
  }

  private admitWaiting(): void {
    while (this.hasPlace) {
      const next = this.urgent.shift() ?? this.ordinary.shift();
      if (!next) return;
      this.inFlight++;
      next.resolve(true);
    }
  }

  private noteCrowding(): void {
    this.crowdedCount++;
    this.crowdedAtMs = performance.now();
    if (!this.timer) this.scheduleReview();
  }

  private scheduleReview(): void {
    const startMs = performance.now();
    this.finished = 0;
    this.timer = setTimeout(() => this.review(startMs), PACE_MS).unref();
  }

  private review(startMs: number): void {
    const nowMs = performance.now();
    const latestPace = (this.finished * PACE_MS) / (nowMs - startMs);
    // Averaged, since batches finish in lumps.
    this.pace = Math.max(MIN_PACE, Math.round((3 * this.pace + latestPace) / 4));
    if (this.isOverloaded) refuseFirst(this.ordinary, this.ordinary.length - this.pace);
    for (const line of [this.ordinary, this.urgent]) {
      refuseFirst(line, line.findLastIndex(({ sinceMs }) => nowMs - sinceMs > MAX_WAIT_MS) + 1);
    }
    const isEmpty = this.ordinary.length + this.urgent.length === 0;
    if (isEmpty && nowMs - this.crowdedAtMs >= CALM_MS) {
      this.crowdedCount = 0;
      this.timer = undefined;
    } else {
      this.admitWaiting();
      this.scheduleReview();
    }
  }
}

function refuseFirst(line: Waiter[], count: number): void {
  for (const waiter of line.splice(0, count)) waiter.resolve(false);
}
