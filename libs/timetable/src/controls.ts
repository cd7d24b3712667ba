import type { Stretch } from '@railseat/seating';
import type { ConsistDefinition } from './definition';

/**
 * What the operator has set on one run. Seats are named rather than indexed, so that they mean the
 * same in other coaches. A run with controls is pinned as a sold one is, so its stops stay put.
 */
export interface RunControls {
  readonly cancelledAtMs?: number;
  readonly saleStopped?: true;
  /** No journey that begins or ends at one of these is sold. */
  readonly stoppedStops?: readonly number[];
  /** No two of them overlap. */
  readonly blocks?: readonly Block[];
  /** No two of them share a seat. */
  readonly quotas?: readonly Quota[];
  /** Stands in for the timetable's coaches, whatever they become. */
  readonly consist?: ConsistDefinition;
}

export interface Block extends Stretch {
  readonly coach: string;
  /** Undefined for the whole coach. */
  readonly seats?: readonly string[];
  /** Tickets that were sold before it still have its seats. */
  readonly hasTickets?: true;
}

/** Keeps seats, from `fromStop` onwards, for the journeys that meet all its conditions. */
export interface Quota {
  readonly name: string;
  readonly class: string;
  /** How many seats were asked for. It has fewer if fewer were free. */
  readonly size: number;
  readonly seats: readonly (readonly [coach: string, seat: string])[];
  /** The journey begins here. */
  readonly fromStop?: number;
  /** The journey ends here or further on. */
  readonly toStop?: number;
  readonly minLegs?: number;
  readonly until: { readonly atMs: number } | { readonly minutesBeforeDeparture: number };
}
