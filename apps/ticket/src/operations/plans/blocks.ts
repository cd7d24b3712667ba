import { isRefusal, type Refusal, refuse } from '@railseat/contracts';
import type { Block, Run } from '@railseat/timetable';
import { blockedBy } from '../../booking/restrictions';
import { SeatNames } from '../../booking/seat-names';
import { type Allocation, ownedAllocations } from '../../holds/hold';
import type { BlockRequest, SeatsRequest } from '../operations.requests';
import { endsNamed, invalidField, stretchOf } from '../targets';
import type { Fate, Plan, RunState } from './plan';
import { reseat, unseatingObjection } from './reseating';

const MAX_BLOCKS_PER_RUN = 1000;

export async function planBlock(state: RunState, request: BlockRequest): Promise<Plan | Refusal> {
  const { run, occupancy } = state;
  const { layout } = run;
  const wanted = blockNamed(run, request, []);
  if (isRefusal(wanted)) return wanted;
  const seats = SeatNames.of(layout).among(wanted);
  const isSold = seats.some(({ index }) => !occupancy.isFree(index, wanted));
  const { whenSold = 'refuse' } = request;
  const block: Block = isSold && whenSold !== 'move' ? { ...wanted, hasTickets: true } : wanted;
  const plan = planOf(run, [...without(run, wanted), block], seats.length);
  if (isRefusal(plan) || !isSold) return plan;

  const holds = await state.holds();
  const inBlock = blockedBy([block], layout, occupancy.legCount);
  const mustMove = (allocation: Allocation): boolean =>
    !inBlock.isFree(allocation.seat, allocation);
  if (whenSold === 'move') {
    const blocked = blockedBy(plan.controls.blocks ?? [], layout, occupancy.legCount);
    const fates = reseat({ holds, layout, blocked, mustMove });
    const objection = unseatingObjection(fates, request.refundUnseated);
    return { ...plan, fates, objection, cause: `Seats of ${run.train} are out of use` };
  }
  const fates = holds.flatMap((hold) =>
    ownedAllocations(hold)
      .filter(mustMove)
      .map((allocation): Fate => ({ hold, allocation, to: 'kept' })),
  );
  if (whenSold === 'keep') return { ...plan, fates };
  return {
    ...plan,
    fates,
    objection: refuse('seats-sold', 'Send whenSold as keep or move to go ahead'),
  };
}

export function planUnblock({ run }: RunState, request: SeatsRequest): Plan | Refusal {
  // A block can outlive its seats, and must be removable before a later swap brings them back.
  const wanted = blockNamed(run, request, run.controls?.blocks ?? []);
  if (isRefusal(wanted)) return wanted;
  return planOf(run, without(run, wanted), SeatNames.of(run.layout).among(wanted).length);
}

function planOf(run: Run, blocks: readonly Block[], seats: number): Plan | Refusal {
  if (blocks.length > MAX_BLOCKS_PER_RUN) {
    return refuse('too-large', `A run can have ${MAX_BLOCKS_PER_RUN} blocks`);
  }
  // In a fixed order, so that blocking the same seats again is no change.
  const keyed = new Map(blocks.map((block) => [JSON.stringify(block), block]));
  const sorted = [...keyed.keys()].sort().map((key) => keyed.get(key) as Block);
  return { controls: { ...run.controls, blocks: sorted }, seats };
}

/** Its coach and seats must be in the run's coaches, or else in one of `known`. */
function blockNamed(run: Run, request: SeatsRequest, known: readonly Block[]): Block | Refusal {
  const { coach, seats } = request;
  const names = SeatNames.of(run.layout);
  const ofCoach = known.filter((block) => block.coach === coach);
  if (names.among({ coach }).length + ofCoach.length === 0) {
    return invalidField('coach', `is not a coach of ${run.train} on ${run.date}`);
  }
  const knownSeats = new Set(ofCoach.flatMap((block) => block.seats ?? []));
  const unknown =
    seats?.findIndex((name) => !names.find(coach, name) && !knownSeats.has(name)) ?? -1;
  if (unknown >= 0)
    return invalidField(`seats/${unknown}`, `is not in coach ${coach} on ${run.date}`);
  const ends = endsNamed(run, request);
  return isRefusal(ends) ? ends : { coach, seats: seats?.toSorted(), ...stretchOf(run, ends) };
}

/** The run's blocks, cut so that none overlaps `gap`. */
function without(run: Run, gap: Block): Block[] {
  const names = SeatNames.of(run.layout);
  const gapSeats = gap.seats && new Set(gap.seats);
  return (run.controls?.blocks ?? []).flatMap((block) => {
    const fromStop = Math.max(block.fromStop, gap.fromStop);
    const toStop = Math.min(block.toStop, gap.toStop);
    if (block.coach !== gap.coach || fromStop >= toStop) return block;
    const all = block.seats ?? names.among(block).map((seat) => names.nameOf(seat));
    const seats = gapSeats ? all.filter((name) => !gapSeats.has(name)) : [];
    if (gapSeats && seats.length === all.length) return block;
    const pieces = [
      { ...block, toStop: fromStop },
      { ...block, fromStop: toStop },
      { ...block, fromStop, toStop, seats },
    ];
    return pieces.filter((piece) => piece.fromStop < piece.toStop && piece.seats?.length !== 0);
  });
}
