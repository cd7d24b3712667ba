import { Inject, Injectable } from '@nestjs/common';
import { type HoldRequest, type Refusal, refuse } from '@railseat/contracts';
import {
  chooseSeats,
  meets,
  type NoSeats,
  type Occupancy,
  type Placement,
  type Stretch,
  type Traveller,
} from '@railseat/seating';
import type { Run } from '@railseat/timetable';
import { POLICY, type Policy } from '../policy/policy';
import { openTo, restrictionsOf } from './restrictions';

export interface SeatRequest extends Stretch, Pick<HoldRequest, 'allowSeatChanges'> {
  readonly passengers: readonly Traveller[];
}

export const SOLD_OUT = refuse('sold-out', 'Too few seats are free for this stretch');

const REFUSALS: Record<NoSeats, Refusal> = {
  'sold-out': SOLD_OUT,
  'wish-unmet': refuse(
    'wish-unmet',
    'Seats are free, but not enough that meet the required wishes',
  ),
};

/** Chooses seats for a request, from those that it may buy. */
@Injectable()
export class SeatPicker {
  /** Kept until a clash, so that one copy's sales fill few pages and two copies keep apart. */
  private start = Math.random();

  constructor(@Inject(POLICY) private readonly policy: Policy) {}

  pick(run: Run, occupancy: Occupancy, request: SeatRequest): Placement[] | Refusal {
    const maxSeatChanges = request.allowSeatChanges ? this.policy.sale.maxSeatChanges : 0;
    const context = {
      pool: run.layout,
      occupancy: openTo(run, request, occupancy),
      stretch: request,
      start: this.start,
      maxSeatChanges,
    };
    const { passengers } = request;
    const pool = restrictionsOf(run)?.accessOf(request).preferred;
    // A quota's seats go first, unless that would cost a wish or a change of seat.
    const ofQuota = pool && chooseSeats({ ...context, pool, maxSeatChanges: 0 }, passengers);
    if (
      typeof ofQuota === 'object' &&
      ofQuota.every(({ seat, traveller }) => meets(seat, passengers[traveller]?.wish))
    )
      return ofQuota;
    const chosen = chooseSeats(context, passengers);
    return typeof chosen === 'string' ? REFUSALS[chosen] : chosen;
  }

  moveElsewhere(): void {
    this.start = Math.random();
  }
}
