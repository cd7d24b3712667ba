import type { BerthLevel, Stretch, Traveller } from '@railseat/seating';
import type { Money } from './money';

/**
 * Holds are made this many at a time. In larger batches a crowd moves as one, and `order`, `ticket`
 * and MySQL take turns instead of working at once. In smaller ones, `ticket` mostly waits for commits.
 */
export const HOLDS_PER_BATCH = 128;
export const MAX_PASSENGERS = 9;
export const MAX_RUN_ID_LENGTH = 64;
export const MAX_CLASS_LENGTH = 64;

export type HoldStatus = 'held' | 'confirmed' | 'cancelled' | 'expired';

/** An order starts with an `order` or a `waitlist` hold, and gains one for each change. */
export type HoldKind = 'order' | 'waitlist' | 'change';

export const PASSENGER_TYPES = ['adult', 'child', 'student'] as const;
export type PassengerType = (typeof PASSENGER_TYPES)[number];

export interface HoldRef {
  /** An order's first hold has the order's id. */
  readonly id: string;
  readonly runId: string;
}

export interface Rider extends Traveller {
  readonly documentHash: string;
  readonly type: PassengerType;
}

export interface HoldRequest extends HoldRef, Stretch {
  readonly customerId: string;
  /** Tells a repeat of this request from another one under the same id. */
  readonly fingerprint: string;
  /** Of the call that asked for it, to follow it through logs and events. */
  readonly requestId?: string;
  readonly passengers: readonly Rider[];
  readonly expectedTotal?: Money;
  readonly allowSeatChanges?: boolean;
  /** Makes it a change. */
  readonly replaces?: Replaced;
  /** Answers with the hold that it would be, and creates nothing. */
  readonly dryRun?: boolean;
}

/** The order's first hold, and the positions in its passenger list of those who change. */
export interface Replaced extends HoldRef {
  readonly passengers: readonly number[];
}

export type HoldDecision = HoldRef &
  (
    | { readonly action: 'confirm'; readonly paymentId: string }
    // `abandon` is for a hold without an order. It does not count as the customer's cancellation.
    | { readonly action: 'cancel' | 'expire' | 'abandon' }
  );

export interface ReturnRequest {
  readonly operationId: string;
  /** Every hold of the order, each with the passengers whose seats in it are given back. */
  readonly holds: readonly (HoldRef & { readonly passengers: readonly number[] })[];
  readonly dryRun?: boolean;
}

export interface ReturnReceipt {
  readonly fee: number;
  readonly amount: number;
  readonly holds: readonly HoldView[];
  readonly replayed: boolean;
}

/** Why a paid allocation no longer owns its seat. All but `changed` bring its fare back, less the fee. */
export interface Returned {
  readonly reason: 'refund' | 'changed' | 'disruption';
  readonly fee: number;
  /** The refund or the change. */
  readonly operationId?: string;
}

export interface ChangeTerms {
  readonly replaces: Replaced;
  readonly fee: number;
  /** New fares, less old fares, plus the fee. What is above zero is due; what is below is returned. */
  readonly balance: number;
}

export interface StopCall {
  readonly stop: number;
  readonly station: string;
  readonly code: string;
  readonly time: string;
}

export interface Itinerary {
  readonly train: string;
  readonly from: StopCall;
  readonly to: StopCall;
}

export interface AllocationView extends Stretch {
  /** A position in the order's passenger list. */
  readonly passenger: number;
  readonly class: string;
  readonly coach: string;
  /** Null for a standing place. */
  readonly seat: string | null;
  readonly berth?: BerthLevel;
  readonly amount: number;
  /** Missing if there was no wish. */
  readonly wishMet?: boolean;
  readonly returned?: Returned;
  /** Missing once the run has left the timetable. */
  readonly itinerary?: Itinerary;
}

/** A hold's whole state. Of two views, the one with the higher version is the later. */
export interface HoldView extends HoldRef {
  readonly kind: HoldKind;
  readonly version: number;
  readonly fingerprint: string;
  readonly requestId?: string;
  readonly change?: ChangeTerms;
  readonly status: HoldStatus;
  readonly createdAt: string;
  readonly expiresAt: string;
  readonly currency: string;
  /** The payment that won. */
  readonly paymentId?: string;
  readonly allocations: readonly AllocationView[];
  /** The latest thing that the railway did to this hold, and how many there have been. */
  readonly disruption?: Disruption;
}

export interface Disruption {
  readonly count: number;
  readonly reason: string;
}

export interface HoldListing {
  readonly holds: readonly (HoldRef & { readonly status: HoldStatus })[];
  readonly throughSeq: number;
  readonly more: boolean;
}

export interface HoldNotice {
  readonly seq: number;
  readonly hold: HoldView;
}

/** `position` is that of the allocation in its hold, which never changes. */
export function ticketIdOf(holdId: string, position: number): string {
  return `${holdId}-${position + 1}`;
}

export function orderIdOfHold(hold: Pick<HoldView, 'id' | 'change'>): string {
  return hold.change?.replaces.id ?? hold.id;
}
