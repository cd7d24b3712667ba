import type { BerthLevel, Stretch } from '@railseat/seating';
import type { Refusal } from './refusal';

export const MAX_PASSENGERS = 9;
export const MAX_RUN_ID_LENGTH = 64;
export const MAX_CLASS_LENGTH = 64;

export type HoldStatus = 'held' | 'confirmed' | 'cancelled' | 'expired';

export interface HoldRef {
  /** The same as its order's. */
  readonly id: string;
  readonly runId: string;
}

export interface HoldRequest extends HoldRef, Stretch {
  readonly customerId: string;
  /** Tells a repeat of this request from another one under the same id. */
  readonly fingerprint: string;
  readonly passengers: readonly { readonly class: string; readonly documentHash: string }[];
}

export type HoldDecision = HoldRef &
  (
    | { readonly action: 'confirm'; readonly paymentId: string }
    | { readonly action: 'cancel' | 'expire' }
  );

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
  /** A position in the request's passenger list. */
  readonly passenger: number;
  readonly class: string;
  readonly coach: string;
  /** Null for a standing place. */
  readonly seat: string | null;
  readonly berth?: BerthLevel;
  readonly amount: number;
  /** Missing once the run has left the timetable. */
  readonly itinerary?: Itinerary;
}

/** A hold's whole state. Of two views, the one with the higher version is the later. */
export interface HoldView extends HoldRef {
  readonly version: number;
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

/** What `order` may ask of `ticket`. Every call is safe to repeat, on any copy. */
interface TicketCalls {
  'holds.create': (requests: readonly HoldRequest[]) => (HoldView | Refusal)[];
  'holds.decide': (decisions: readonly HoldDecision[]) => (HoldView | Refusal)[];
  'holds.get': (ids: readonly string[]) => HoldView[];
  /** Holds old enough to have their order by now; by default, those not yet reviewed. */
  'holds.list': (page: { readonly afterSeq?: number }) => HoldListing;
  'holds.reviewed': (progress: { readonly throughSeq: number }) => null;
  /** Holds that changed without `order` asking. */
  'notices.list': (page: { readonly afterSeq: number }) => HoldNotice[];
  'notices.handled': (seqs: readonly number[]) => null;
  ping: (nothing: null) => null;
}

export type TicketCall = keyof TicketCalls;
export type TicketRequest<Call extends TicketCall> = Parameters<TicketCalls[Call]>[0];
export type TicketReply<Call extends TicketCall> = ReturnType<TicketCalls[Call]>;
