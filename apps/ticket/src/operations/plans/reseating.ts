import { type Refusal, refuse } from '@railseat/contracts';
import { groupBy } from '@railseat/runtime';
import { chooseSeats, type Layout, type Occupancy, type Seat, type Wish } from '@railseat/seating';
import { type Allocation, type Hold, ownedAllocations } from '../../holds/hold';
import type { Fate } from './plan';

export interface Reseating {
  readonly holds: readonly Hold[];
  readonly layout: Layout;
  readonly blocked: Occupancy;
  readonly mustMove: (allocation: Allocation) => boolean;
}

interface Party {
  readonly hold: Hold;
  readonly moving: readonly Allocation[];
  readonly staying: readonly Allocation[];
}

/**
 * Finds seats of their class for those who have lost theirs, and moves nobody else. Those of one
 * order who must move are seated all or none. Quotas do not bind them: they already have tickets.
 */
export function reseat({ holds, layout, blocked, mustMove }: Reseating): Fate[] {
  const parties = holds.map((hold): Party => {
    const owned = ownedAllocations(hold);
    return { hold, moving: owned.filter(mustMove), staying: owned.filter((one) => !mustMove(one)) };
  });
  const seatAll = (inTurn: readonly Party[]): Fate[] => {
    const taken = blocked.fork();
    for (const place of parties.flatMap(({ staying }) => staying)) taken.take(place.seat, place);
    return inTurn.flatMap((party) => seatParty(party, layout, taken));
  };
  // In order of boarding, an empty train takes everybody whom its busiest leg has room for.
  const byBoarding = parties
    .filter(({ moving }) => moving.length > 0)
    .sort((a, b) => (a.moving[0]?.fromStop ?? 0) - (b.moving[0]?.fromStop ?? 0));
  const fates = seatAll(byBoarding);
  const unpaid = byBoarding.filter(({ hold }) => hold.status === 'held');
  const paidLose = fates.some(({ hold, to }) => to === 'unseated' && hold.status !== 'held');
  if (!paidLose || unpaid.length === 0) return fates;
  return seatAll([...byBoarding.filter(({ hold }) => hold.status !== 'held'), ...unpaid]);
}

export function unseatingObjection(fates: readonly Fate[], confirmed = false): Refusal | undefined {
  if (confirmed || !fates.some(({ to }) => to === 'unseated')) return undefined;
  return refuse('unseats-passengers', 'Send refundUnseated to go ahead and refund them in full');
}

function seatParty({ hold, moving, staying }: Party, layout: Layout, taken: Occupancy): Fate[] {
  const seated = new Map<Allocation, Seat>();
  const companion = staying[0] && layout.seat(staying[0].seat);
  for (const group of groupBy(moving, (one) => `${one.fromStop}-${one.toStop}`).values()) {
    const stretch = group[0] as Allocation;
    const start = (companion?.order ?? 0) / layout.seats.length;
    const placements = chooseSeats(
      { pool: layout, occupancy: taken, stretch, start },
      group.map((one) => ({ class: one.class, wish: wishOf(one, companion) })),
    );
    if (typeof placements === 'string') break;
    for (const { traveller, seat } of placements) {
      taken.take(seat.index, stretch);
      seated.set(group[traveller] as Allocation, seat);
    }
  }
  if (seated.size === moving.length) {
    return [...seated].map(([allocation, to]) => ({ hold, allocation, to }));
  }
  for (const [allocation, seat] of seated) taken.free(seat.index, allocation);
  // A trip with a change of seat is refunded whole, and an unpaid order can only end whole.
  const goesToo = ({ passenger }: Allocation): boolean =>
    hold.status === 'held' || moving.some((one) => one.passenger === passenger);
  return [...moving, ...staying.filter(goesToo)].map((allocation) => ({
    hold,
    allocation,
    to: 'unseated',
  }));
}

/** The berth level that was paid for, in the coach of those of the party who keep their seats. */
function wishOf({ berth, class: seatClass }: Allocation, companion?: Seat): Wish | undefined {
  const coach = companion?.class === seatClass ? companion.coach : undefined;
  return (berth ?? coach) === undefined ? undefined : { berth, coach };
}
