import {
  type ChangeTerms,
  type Disruption,
  fareOf,
  type HoldKind,
  type HoldRef,
  type HoldStatus,
  type Returned,
} from '@railseat/contracts';
import type { BerthLevel, Seat, Stretch } from '@railseat/seating';
import type { Place } from '../seat-cache/redis-seats';

/** One seat of the run for one stretch. The seat's name is kept so that it outlives the run. */
export interface Allocation extends Place, SeatName {
  /** A position in the order's passenger list. One who changes seats has several allocations. */
  readonly passenger: number;
  readonly documentHash: string;
  readonly amount: number;
  readonly wishMet?: boolean;
  returned?: Returned;
  /** The latest change that was asked for. It may have lapsed. */
  changeId?: string;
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
  readonly requestId?: string;
  readonly currency: string;
  expiresAtMs: number;
  allocations: readonly Allocation[];
  readonly change?: ChangeTerms;
  paymentId?: string;
  /** Set only if the customer cancelled it. */
  cancelledAtMs?: number;
  disruption?: Disruption;
}

export interface Hold extends HoldRef {
  /** Its row's key, once it has been read from MySQL. */
  readonly seq?: number;
  readonly kind: HoldKind;
  status: HoldStatus;
  version: number;
  readonly createdAtMs: number;
  readonly terms: HoldTerms;
}

/** The statuses in which a hold owns the seats that it has not returned. */
export const LIVE_STATUSES: readonly HoldStatus[] = ['held', 'confirmed'];

export function ownedAllocations({ status, terms }: Hold): Allocation[] {
  return LIVE_STATUSES.includes(status)
    ? terms.allocations.filter(({ returned }) => !returned)
    : [];
}

/** Whether it is waiting for payment. One whose time is up can only expire, swept or not. */
export function isPayable({ status, terms }: Hold, nowMs: number): boolean {
  return status === 'held' && nowMs < terms.expiresAtMs;
}

/** A passenger's whole trip in a hold. */
export interface Trip extends Stretch {
  readonly allocations: readonly Allocation[];
  readonly fare: number;
}

export function tripOf(hold: Hold, passenger: number): Trip {
  const allocations = hold.terms.allocations.filter(
    (allocation) => allocation.passenger === passenger,
  );
  return {
    allocations,
    fromStop: allocations[0]?.fromStop ?? 0,
    toStop: allocations.at(-1)?.toStop ?? 0,
    fare: fareOf(allocations),
  };
}

/** An allocation's fields for a seat of the layout. */
export function placedOn(seat: Seat): SeatName & Pick<Place, 'seat'> {
  const { index, coach, label, berth } = seat;
  return { seat: index, class: seat.class, coach, label, berth };
}
