export interface Stretch {
  from: number;
  to: number;
}

export function legsOf({ from, to }: Stretch) {
  return Array.from({ length: to - from }, (_, leg) => ({ from: from + leg, to: from + leg + 1 }));
}

/** What the operator has set on the second class, whose seats are all in one coach. */
export class NaiveControls {
  readonly stoppedStops = new Set<number>();
  quota?: { seats: string[]; size: number; minLegs: number };
  cancelled = false;
  private readonly blockedLegs = new Set<string>();

  setBlocked(seat: string, stretch: Stretch, blocked: boolean) {
    for (const { from } of legsOf(stretch))
      this.blockedLegs[blocked ? 'add' : 'delete'](`${seat} ${from}`);
  }

  isBlocked(seat: string, stretch: Stretch) {
    return (
      this.blockedLegs.size > 0 &&
      legsOf(stretch).some(({ from }) => this.blockedLegs.has(`${seat} ${from}`))
    );
  }

  sells({ from, to }: Stretch) {
    return !this.cancelled && !this.stoppedStops.has(from) && !this.stoppedStops.has(to);
  }

  /** Whether a journey may have the seat for a part of the way. */
  allows(seat: string, part: Stretch, journey: Stretch) {
    const isKept =
      this.quota?.seats.includes(seat) && journey.to - journey.from < this.quota.minLegs;
    return !isKept && !this.isBlocked(seat, part);
  }
}
