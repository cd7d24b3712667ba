import { Injectable } from '@nestjs/common';

const WINDOW_MS = 5000;
/** A gateway's micro-cache lets as little as one search in two seconds through. */
const WINDOWS = 2;
const SEARCHES_TO_BE_HOT = 5;
/** Further keys go uncounted for the rest of a window. A hot one is among the first to come. */
const MAX_KEYS_PER_WINDOW = 2000;
const MAX_HOT_KEYS = 50;

/** What a search's runs depend on, its filters aside. */
export interface SearchKey {
  readonly id: string;
  readonly from: string;
  readonly to: string;
  readonly date?: string;
}

export function searchKeyOf({ from, to, date }: Omit<SearchKey, 'id'>): SearchKey {
  return { id: `${from}\n${to}\n${date ?? ''}`, from, to, date };
}

interface Tally {
  readonly key: SearchKey;
  searches: number;
}

/** Counts this copy's searches over the last few seconds, in bounded memory. */
@Injectable()
export class Traffic {
  private current = { sinceMs: performance.now(), tallies: new Map<string, Tally>() };
  private past: Traffic['current'][] = [];

  /** Gives how often the key has been counted in this window. */
  count(key: SearchKey): number {
    const { tallies } = this.current;
    const tally = tallies.get(key.id);
    if (tally) return ++tally.searches;
    if (tallies.size < MAX_KEYS_PER_WINDOW) tallies.set(key.id, { key, searches: 1 });
    return 1;
  }

  /** Begins a new window if it is time. */
  age(nowMs = performance.now()): void {
    if (nowMs - this.current.sinceMs < WINDOW_MS) return;
    this.past = [...this.past, this.current].slice(-WINDOWS);
    this.current = { sinceMs: nowMs, tallies: new Map() };
  }

  /** The busiest first. */
  hottest(nowMs = performance.now()): { key: SearchKey; perSecond: number }[] {
    const totals = new Map<string, Tally>();
    for (const { tallies } of [...this.past, this.current]) {
      for (const { key, searches } of tallies.values()) {
        totals.set(key.id, { key, searches: searches + (totals.get(key.id)?.searches ?? 0) });
      }
    }
    const seconds = Math.max(1, (nowMs - (this.past[0] ?? this.current).sinceMs) / 1000);
    return [...totals.values()]
      .filter(({ searches }) => searches >= SEARCHES_TO_BE_HOT)
      .sort((a, b) => b.searches - a.searches)
      .slice(0, MAX_HOT_KEYS)
      .map(({ key, searches }) => ({ key, perSecond: searches / seconds }));
  }
}
