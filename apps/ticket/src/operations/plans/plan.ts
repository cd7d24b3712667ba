import type { Refusal } from '@railseat/contracts';
import type { Occupancy, Seat } from '@railseat/seating';
import type { PinDefinition, Run, RunControls, Timetable } from '@railseat/timetable';
import type { Allocation, Hold } from '../../holds/hold';

export interface RunState {
  readonly run: Run;
  readonly timetable: Timetable;
  readonly nowMs: number;
  readonly occupancy: Occupancy;
  /** The live holds, oldest first. They are read only if this is called. */
  readonly holds: () => Promise<Hold[]>;
}

/** What becomes of one ticket: it stays on a blocked seat, has to go, or gets this other seat. */
export interface Fate {
  readonly hold: Hold;
  readonly allocation: Allocation;
  readonly to: 'kept' | 'unseated' | Seat;
}

/** What an action would do to one run. Making it changes nothing. */
export interface Plan {
  readonly controls: RunControls;
  readonly pin?: PinDefinition;
  readonly seats?: number;
  readonly fates?: readonly Fate[];
  /** What disrupted orders are told. */
  readonly cause?: string;
  /** Why the operator must ask again, having seen what it would do. */
  readonly objection?: Refusal;
}

export type Planner = (state: RunState) => Plan | Refusal | Promise<Plan | Refusal>;
