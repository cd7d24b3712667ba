import { type Layout, Occupancy, type Seat, SeatPool, type Stretch } from '@railseat/seating';
import type { Block, Quota, Run, RunControls } from '@railseat/timetable';
import { LRUCache } from 'lru-cache';
import { SeatNames } from './seat-names';

/** What a run's controls leave to one kind of journey. */
interface Access {
  /** The legs that it may not have, as if they were taken. */
  readonly barred?: Occupancy;
  /** The seats of the quotas that it qualifies for, and all seats of the classes that have none. */
  readonly preferred?: SeatPool;
}

const MAX_CACHED_RUNS = 10_000;
const cached = new LRUCache<RunControls, Restrictions>({ max: MAX_CACHED_RUNS });

/**
 * A run's controls, laid over its seats. They never enter the stored masks, so a block or a quota
 * can cover a sold seat, and applies to it once the ticket is returned.
 */
export class Restrictions {
  readonly blocked: Occupancy;
  readonly quotas: readonly { readonly quota: Quota; readonly seats: readonly Seat[] }[];
  /** By the quotas that a journey qualifies for, as bits. */
  private readonly accesses = new Map<number, Access>();
  private closed?: Access;

  constructor(
    private readonly run: Pick<Run, 'controls' | 'stops'>,
    readonly layout: Layout,
  ) {
    const { blocks = [], quotas = [] } = run.controls ?? {};
    this.blocked = blockedBy(blocks, layout, run.stops.length - 1);
    const names = SeatNames.of(layout);
    this.quotas = quotas.map((quota) => ({
      quota,
      seats: quota.seats
        .flatMap(([coach, name]) => names.find(coach, name) ?? [])
        .filter((seat) => seat.class === quota.class),
    }));
  }

  /** Journeys that are treated alike get the same object. */
  accessOf(journey: Stretch): Access {
    if (isStopped(this.run, journey)) return (this.closed ??= this.closedAccess());
    const key = this.quotas.reduce(
      (bits, { quota }) => bits * 2 + Number(qualifies(journey, quota)),
      0,
    );
    let access = this.accesses.get(key);
    if (!access) this.accesses.set(key, (access = this.openAccess(journey)));
    return access;
  }

  private closedAccess(): Access {
    const barred = new Occupancy(this.blocked.legCount);
    for (const { index } of this.layout.seats)
      barred.take(index, { fromStop: 0, toStop: barred.legCount });
    return { barred };
  }

  private openAccess(journey: Stretch): Access {
    const barred = this.blocked.fork();
    const own = new Set<Seat>();
    for (const { quota, seats } of this.quotas) {
      for (const seat of seats) {
        if (qualifies(journey, quota)) own.add(seat);
        else barred.take(seat.index, keptStretchOf(quota, barred.legCount));
      }
    }
    const classes = new Set([...own].map((seat) => seat.class));
    const isPreferred = (seat: Seat): boolean => own.has(seat) || !classes.has(seat.class);
    return {
      barred: barred.isUntouched ? undefined : barred,
      preferred: own.size > 0 ? new SeatPool(this.layout.seats.filter(isPreferred)) : undefined,
    };
  }
}

/** Undefined for a run without controls, which is all that most sales pay for them. */
export function restrictionsOf(run: Run): Restrictions | undefined {
  if (!run.controls) return undefined;
  const known = cached.get(run.controls);
  if (known?.layout === run.layout) return known;
  const restrictions = new Restrictions(run, run.layout);
  cached.set(run.controls, restrictions);
  return restrictions;
}

export function barredTo(run: Run, journey: Stretch): Occupancy | undefined {
  return restrictionsOf(run)?.accessOf(journey).barred;
}

/** The run's seats as one journey finds them: what it may not buy counts as taken. */
export function openTo(run: Run, journey: Stretch, occupancy: Occupancy): Occupancy {
  const barred = barredTo(run, journey);
  return barred ? occupancy.plus(barred) : occupancy;
}

export function isStopped({ controls }: Pick<Run, 'controls'>, journey: Stretch): boolean {
  if (!controls) return false;
  const { cancelledAtMs, saleStopped, stoppedStops = [] } = controls;
  if (cancelledAtMs !== undefined || saleStopped) return true;
  return stoppedStops.includes(journey.fromStop) || stoppedStops.includes(journey.toStop);
}

export function blockedBy(blocks: readonly Block[], layout: Layout, legCount: number): Occupancy {
  const blocked = new Occupancy(legCount);
  for (const block of blocks) {
    for (const { index } of SeatNames.of(layout).among(block)) blocked.take(index, block);
  }
  return blocked;
}

export function keptStretchOf(
  { fromStop = 0 }: Pick<Quota, 'fromStop'>,
  legCount: number,
): Stretch {
  return { fromStop, toStop: legCount };
}

function qualifies(journey: Stretch, quota: Quota): boolean {
  const { fromStop = journey.fromStop, toStop = 0, minLegs = 0 } = quota;
  const legs = journey.toStop - journey.fromStop;
  return journey.fromStop === fromStop && journey.toStop >= toStop && legs >= minLegs;
}
