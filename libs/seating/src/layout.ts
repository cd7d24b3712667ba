import type { BerthLevel, Coach } from './coach';

export const MAX_SEATS = 5000;

export const SEAT_POSITIONS = ['window', 'middle', 'aisle'] as const;
export type SeatPosition = (typeof SEAT_POSITIONS)[number];

export interface Seat {
  /** What masks and allocations call the seat. */
  readonly index: number;
  /** Its place in the train, from the front. That is its index too, unless coaches were replaced. */
  readonly order: number;
  readonly class: string;
  readonly coach: string;
  /** Null for a standing place. */
  readonly label: string | null;
  /** The row or bay, counted from 1 within the coach. */
  readonly row: number;
  readonly letter?: string;
  readonly position?: SeatPosition;
  readonly berth?: BerthLevel;
}

type Place = Omit<Seat, 'index' | 'order' | 'class' | 'coach'>;

/** How far the sections so far have taken a coach's rows and numbers. */
interface Numbering {
  rows: number;
  numbers: number;
}

const NO_BERTHS: ReadonlyMap<BerthLevel, readonly Seat[]> = new Map();

/** Some seats of a train, in its order, by class and berth level. */
export class SeatPool {
  /** In order of first appearance. */
  readonly classes: readonly string[];
  private readonly byClass = new Map<string, Seat[]>();
  private readonly byBerth = new Map<string, Map<BerthLevel, Seat[]>>();

  constructor(readonly seats: readonly Seat[]) {
    for (const seat of seats) {
      addTo(this.byClass, seat.class, seat);
      if (!seat.berth) continue;
      const levels = this.byBerth.get(seat.class) ?? new Map<BerthLevel, Seat[]>();
      this.byBerth.set(seat.class, levels);
      addTo(levels, seat.berth, seat);
    }
    this.classes = [...this.byClass.keys()];
  }

  seatsOf(seatClass: string): readonly Seat[] {
    return this.byClass.get(seatClass) ?? [];
  }

  /** A class's berths by level. It is empty for a class of seats. */
  berthsOf(seatClass: string): ReadonlyMap<BerthLevel, readonly Seat[]> {
    return this.byBerth.get(seatClass) ?? NO_BERTHS;
  }
}

/** Every seat of a train. */
export class Layout extends SeatPool {
  private readonly byIndex: Seat[] = [];

  /** `indexOf` is called once for each seat, front to back. */
  constructor(
    readonly coaches: readonly Coach[],
    indexOf = (order: number): number => order,
  ) {
    super(seatsIn(coaches, indexOf));
    for (const seat of this.seats) this.byIndex[seat.index] = seat;
  }

  seat(index: number): Seat {
    const seat = this.byIndex[index];
    if (!seat) throw new RangeError(`The layout has no seat ${index}`);
    return seat;
  }
}

function addTo<Key>(lists: Map<Key, Seat[]>, key: Key, seat: Seat): void {
  const list = lists.get(key);
  if (list) list.push(seat);
  else lists.set(key, [seat]);
}

function seatsIn(coaches: readonly Coach[], indexOf: (order: number) => number): Seat[] {
  const seats: Seat[] = [];
  const numberings = new Map<string, Numbering>();
  for (const section of coaches) {
    const numbering = numberings.get(section.number) ?? { rows: 0, numbers: 0 };
    numberings.set(section.number, numbering);
    for (const { label, row, letter, position, berth } of placesOf(section, numbering)) {
      const order = seats.length;
      const [index, coach] = [indexOf(order), section.number];
      seats.push({
        index,
        order,
        class: section.class,
        coach,
        label,
        row,
        letter,
        position,
        berth,
      });
    }
  }
  return seats;
}

/** The size of a section, for checking limits before any seat is built. */
export function seatCountOf(section: Coach): number {
  if ('standing' in section) return section.standing;
  if ('bays' in section) return section.bays * STACKS_PER_BAY * section.levels.length;
  if ('seats' in section) return section.seats;
  return section.rows * section.letters.replaceAll(' ', '').length;
}

const STACKS_PER_BAY = 2;

function* placesOf(section: Coach, numbering: Numbering): Generator<Place> {
  const count = seatCountOf(section);
  if ('standing' in section) {
    numbering.rows++;
    for (let i = 0; i < count; i++) yield { label: null, row: numbering.rows };
  } else if ('bays' in section) {
    for (let stack = 0; stack < section.bays * STACKS_PER_BAY; stack++) {
      if (stack % STACKS_PER_BAY === 0) numbering.rows++;
      numbering.numbers++;
      for (const berth of section.levels) {
        yield { label: `${numbering.numbers}-${berth}`, row: numbering.rows, berth };
      }
    }
  } else {
    const pattern = rowPattern(section.letters);
    for (let made = 0; made < count; made += pattern.length) {
      const row = ++numbering.rows;
      for (const { letter, position } of pattern.slice(0, count - made)) {
        const label = 'seats' in section ? `${++numbering.numbers}` : `${row}${letter}`;
        yield { label, row, letter, position };
      }
    }
  }
}

function rowPattern(letters: string): Required<Pick<Seat, 'letter' | 'position'>>[] {
  return [...letters.matchAll(/\S/g)].map(({ 0: letter, index }) => {
    if (index === 0 || index === letters.length - 1) return { letter, position: 'window' };
    const byAisle = letters[index - 1] === ' ' || letters[index + 1] === ' ';
    return { letter, position: byAisle ? 'aisle' : 'middle' };
  });
}
