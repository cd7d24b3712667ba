import type { Stretch } from './stretch';

/** Masks are stored, cached and versioned a page at a time. */
export const SEATS_PER_PAGE = 64;

/** Bytes that a page lacks count as taken, so that damage can never sell a seat twice. */
const ALL_TAKEN = 0xff;

export function maskBytesOf(legCount: number): number {
  return (legCount + 7) >> 3;
}

/**
 * Which legs of which seats are taken on one run. A seat's mask has bit `leg % 8` of byte
 * `leg / 8` set for each taken leg. A missing page is all free.
 */
export class Occupancy {
  private readonly maskBytes: number;
  private readonly pages: (Uint8Array | undefined)[];
  private readonly ownPages = new Map<number, Uint8Array>();

  /** The given pages are never written to: a page is copied at its first change. */
  constructor(
    readonly legCount: number,
    pages: Iterable<{ readonly page: number; readonly masks: Uint8Array }> = [],
  ) {
    this.maskBytes = maskBytesOf(legCount);
    this.pages = [];
    for (const { page, masks } of pages) this.pages[page] = masks;
  }

  /** The pages written since this object was made. */
  get changedPages(): ReadonlyMap<number, Uint8Array> {
    return this.ownPages;
  }

  /** A copy to try changes on. This one must not be changed while it is in use. */
  fork(): Occupancy {
    return new Occupancy(
      this.legCount,
      this.pages.flatMap((masks, page) => (masks ? { page, masks } : [])),
    );
  }

  /** A copy in which the legs that `other` has taken are taken too. */
  plus(other: Occupancy): Occupancy {
    const sum = this.fork();
    other.pages.forEach((theirs, page) => {
      const ours = this.pages[page];
      sum.pages[page] = ours ? theirs?.map((byte, at) => byte | (ours[at] ?? ALL_TAKEN)) : theirs;
    });
    return sum;
  }

  get isUntouched(): boolean {
    return this.pages.length === 0;
  }

  hasPage(page: number): boolean {
    return this.pages[page] !== undefined;
  }

  isFree(seat: number, { fromStop, toStop }: Stretch): boolean {
    return this.nextTakenLeg(seat, fromStop, toStop) === toStop;
  }

  /** How many free legs adjoin the stretch on this seat, or -1 if the seat is not free for it. */
  slack(seat: number, { fromStop, toStop }: Stretch): number {
    const gapEnd = this.nextTakenLeg(seat, fromStop);
    if (gapEnd < toStop) return -1;
    return gapEnd - toStop + (fromStop - this.gapStart(seat, fromStop));
  }

  /** Which of the seats has the least slack, or -1. Of equals, the first from position `first` on. */
  tightest(seats: Uint16Array, stretch: Stretch, first: number): number {
    const { fromStop, toStop } = stretch;
    // One look at the stretch's first byte rules out most of the seats that are taken.
    const firstBits = (1 << Math.min(8, toStop - (fromStop & ~7))) - (1 << (fromStop & 7));
    const slackWhenEmpty = this.legCount - (toStop - fromStop);
    let [best, bestSlack] = [-1, Infinity];
    for (let step = 0; step < seats.length && bestSlack > 0; step++) {
      const position = first + step < seats.length ? first + step : first + step - seats.length;
      const seat = seats[position] as number;
      const masks = this.pages[pageOf(seat)];
      if (masks && (masks[this.offsetOf(seat) + (fromStop >> 3)] ?? ALL_TAKEN) & firstBits)
        continue;
      const slack = masks ? this.slack(seat, stretch) : slackWhenEmpty;
      if (slack < 0 || slack >= bestSlack) continue;
      best = position;
      bestSlack = slack;
    }
    return best;
  }

  /** The longest stretches for which the seat is free. */
  gaps(seat: number): Stretch[] {
    const gaps: Stretch[] = [];
    for (let fromStop = 0; fromStop < this.legCount;) {
      const toStop = this.nextTakenLeg(seat, fromStop);
      if (toStop > fromStop) gaps.push({ fromStop, toStop });
      fromStop = toStop + 1;
    }
    return gaps;
  }

  take(seat: number, stretch: Stretch): void {
    this.write(seat, stretch, (byte, bit) => byte | bit);
  }

  free(seat: number, stretch: Stretch): void {
    this.write(seat, stretch, (byte, bit) => byte & ~bit);
  }

  clearPage(page: number): void {
    this.writablePage(page).fill(0);
  }

  /** The first taken leg from `leg` on, or `limit` if there is none before it. */
  nextTakenLeg(seat: number, leg: number, limit = this.legCount): number {
    const masks = this.pages[pageOf(seat)];
    if (!masks) return limit;
    const offset = this.offsetOf(seat);
    for (let at = leg; at < limit; at = (at | 7) + 1) {
      const bits = (masks[offset + (at >> 3)] ?? ALL_TAKEN) >> (at & 7);
      if (bits !== 0) return Math.min(limit, at + highestBit(bits & -bits));
    }
    return limit;
  }

  /** The stop after the last taken leg before `stop`. */
  private gapStart(seat: number, stop: number): number {
    const masks = this.pages[pageOf(seat)];
    if (!masks) return 0;
    const offset = this.offsetOf(seat);
    for (let at = stop - 1; at >= 0; at = (at & ~7) - 1) {
      const bits = (masks[offset + (at >> 3)] ?? ALL_TAKEN) & ((2 << (at & 7)) - 1);
      if (bits !== 0) return (at & ~7) + highestBit(bits) + 1;
    }
    return 0;
  }

  private write(
    seat: number,
    { fromStop, toStop }: Stretch,
    change: (byte: number, bit: number) => number,
  ): void {
    const masks = this.writablePage(pageOf(seat));
    const offset = this.offsetOf(seat);
    for (let leg = fromStop; leg < toStop; leg++) {
      const at = offset + (leg >> 3);
      masks[at] = change(masks[at] ?? ALL_TAKEN, 1 << (leg & 7));
    }
  }

  private writablePage(page: number): Uint8Array {
    const own = this.ownPages.get(page);
    if (own) return own;
    const copy = new Uint8Array(SEATS_PER_PAGE * this.maskBytes);
    const shared = this.pages[page];
    if (shared) copy.fill(ALL_TAKEN).set(shared.subarray(0, copy.length));
    this.ownPages.set(page, copy);
    this.pages[page] = copy;
    return copy;
  }

  private offsetOf(seat: number): number {
    return (seat % SEATS_PER_PAGE) * this.maskBytes;
  }
}

export function pageOf(seat: number): number {
  return (seat / SEATS_PER_PAGE) | 0;
}

function highestBit(bits: number): number {
  return 31 - Math.clz32(bits);
}
