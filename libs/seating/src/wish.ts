import type { BerthLevel } from './coach';
import type { Seat, SeatPosition } from './layout';

/** What a traveller wants of their seat. It is met when every given part is. */
export interface Wish {
  readonly letter?: string;
  readonly position?: SeatPosition;
  readonly berth?: BerthLevel;
  readonly coach?: string;
  /** A seat's name within its coach. */
  readonly seat?: string;
  /** The traveller would rather have no seat than another. */
  readonly required?: boolean;
}

export interface Traveller {
  readonly class: string;
  readonly wish?: Wish;
}

export function meets(seat: Seat, wish: Wish | undefined): boolean {
  if (!wish) return true;
  const { letter = seat.letter, position = seat.position, berth = seat.berth } = wish;
  const { coach = seat.coach, seat: label = seat.label } = wish;
  const inPlace = coach === seat.coach && label === seat.label;
  return inPlace && letter === seat.letter && position === seat.position && berth === seat.berth;
}
