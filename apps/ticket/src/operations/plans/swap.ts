import type { Refusal } from '@railseat/contracts';
import { Occupancy } from '@railseat/seating';
import { swapConsist } from '@railseat/timetable';
import { blockedBy } from '../../booking/restrictions';
import { type Allocation, ownedAllocations } from '../../holds/hold';
import type { SwapRequest } from '../operations.requests';
import { invalidField } from '../targets';
import type { Plan, RunState } from './plan';
import { withQuotasFilled } from './quotas';
import { reseat, unseatingObjection } from './reseating';

export async function planSwap(state: RunState, request: SwapRequest): Promise<Plan | Refusal> {
  const { run, timetable, occupancy } = state;
  const consist = timetable.consist(request.consist);
  if (!consist) return invalidField('consist', 'is not a known consist');
  const holds = occupancy.isUntouched ? [] : await state.holds();
  const owned = holds.flatMap(ownedAllocations);
  const { pin, layout, keptSeats } = swapConsist(
    run,
    consist,
    owned.map(({ seat }) => seat),
  );
  const blocked = blockedBy(run.controls?.blocks ?? [], layout, occupancy.legCount);
  const fates = reseat({ holds, layout, blocked, mustMove: ({ seat }) => !keptSeats.has(seat) });

  const after = new Occupancy(occupancy.legCount);
  const gone = new Set<Allocation>(fates.map(({ allocation }) => allocation));
  for (const place of owned) if (!gone.has(place)) after.take(place.seat, place);
  for (const { allocation, to } of fates)
    if (typeof to === 'object') after.take(to.index, allocation);
  return {
    controls: withQuotasFilled(run, { ...run.controls, consist }, layout, after),
    pin,
    seats: layout.seats.length,
    fates,
    cause: `${run.train} runs with other coaches`,
    objection: unseatingObjection(fates, request.refundUnseated),
  };
}
