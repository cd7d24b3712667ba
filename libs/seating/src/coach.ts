/**
 * One part of a coach. Entries that share a `number` are sections of one coach, front to back,
 * and their rows, seat numbers and berth numbers run on. That is how a coach gets a short row or
 * two classes.
 */
export type Coach = LetteredSeats | NumberedSeats | Berths | StandingRoom;

interface Section {
  readonly number: string;
  readonly class: string;
}

/** Seats named by row and letter, as in `12F`. The space in `letters` is the aisle. */
export interface LetteredSeats extends Section {
  readonly rows: number;
  readonly letters: string;
}

/** Seats named `1`, `2`, … and set in rows of the pattern `letters`. The last row may be short. */
export interface NumberedSeats extends Section {
  readonly seats: number;
  readonly letters: string;
}

/** Bays of two facing stacks, with one berth per level, named as in `7-lower`. */
export interface Berths extends Section {
  readonly bays: number;
  readonly levels: readonly BerthLevel[];
}

export interface StandingRoom extends Section {
  readonly standing: number;
}

export const BERTH_LEVELS = ['lower', 'middle', 'upper'] as const;
export type BerthLevel = (typeof BERTH_LEVELS)[number];
