import type { Layout, Seat } from '@railseat/seating';
import type { Block } from '@railseat/timetable';

/** Finds a layout's seats by name. The standing places of a coach are `standing-1`, `standing-2`, … */
export class SeatNames {
  private static readonly byLayout = new WeakMap<Layout, SeatNames>();
  private readonly coaches = new Map<string, Map<string, Seat>>();
  private readonly names = new Map<Seat, string>();

  private constructor(layout: Layout) {
    const standingByCoach = new Map<string, number>();
    for (const seat of layout.seats) {
      const standing = (standingByCoach.get(seat.coach) ?? 0) + Number(seat.label === null);
      standingByCoach.set(seat.coach, standing);
      const name = seat.label ?? `standing-${standing}`;
      const ofCoach = this.coaches.get(seat.coach) ?? new Map<string, Seat>();
      this.coaches.set(seat.coach, ofCoach.set(name, seat));
      this.names.set(seat, name);
    }
  }

  static of(layout: Layout): SeatNames {
    const names = SeatNames.byLayout.get(layout) ?? new SeatNames(layout);
    SeatNames.byLayout.set(layout, names);
    return names;
  }

  nameOf(seat: Seat): string {
    const name = this.names.get(seat);
    if (name === undefined) throw new RangeError(`Seat ${seat.index} is of another layout`);
    return name;
  }

  find(coach: string, name: string): Seat | undefined {
    return this.coaches.get(coach)?.get(name);
  }

  /** Those of the named seats that exist, or the whole coach. */
  among({ coach, seats }: Pick<Block, 'coach' | 'seats'>): Seat[] {
    if (seats) return seats.flatMap((name) => this.find(coach, name) ?? []);
    return [...(this.coaches.get(coach)?.values() ?? [])];
  }
}
