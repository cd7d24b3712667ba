import type { Disruption, HoldRef, HoldStatus } from '@railseat/contracts';
import type { BerthLevel, Seat } from '@railseat/seating';
import type { Place } from '../seat-cache/redis-seats';

/** One seat of the run for one stretch. The seat's name is kept so that it outlives the run. */
export interface Allocation extends Place, SeatName {
  /** A position in the hold's `documentHashes`. */
  readonly passenger: number;
  readonly amount: number;
}

interface SeatName {
  readonly class: string;
  readonly coach: string;
  readonly label: string | null;
  readonly berth?: BerthLevel;
}

/** The part of a hold that no query looks into, stored as JSON. */
export interface HoldTerms {
  readonly customerId: string;
  readonly fingerprint: string;
  readonly documentHashes: readonly string[];
  readonly currency: string;
  expiresAtMs: number;
  allocations: readonly Allocation[];
  paymentId?: string;
  disruption?: Disruption;
}

export interface Hold extends HoldRef {
  status: HoldStatus;
  version: number;
  readonly createdAtMs: number;
  readonly terms: HoldTerms;
}

/** The statuses in which a hold owns its seats. */
export const LIVE_STATUSES: readonly HoldStatus[] = ['held', 'confirmed'];

/** An allocation's fields for a seat of the layout. */
export function placedOn(seat: Seat): SeatName & Pick<Place, 'seat'> {
  const { index, coach, label, berth } = seat;
  return { seat: index, class: seat.class, coach, label, berth };
}
