import type { OrderView } from '@railseat/contracts';
import type { Run } from '@railseat/timetable';
import { ProblemError } from '../../api-client';
import type { Bench, Scenario } from '../bench';
import { figuresOf } from '../figures';
import { Random } from '../random';
import { randomTrip, type Trip } from '../requests';
import { measureUsage } from '../usage';

const SEEDS = 20;
const REFUNDED_SHARE = 0.1;
const MIN_PERCENT = 99.3;

/** Sells whenever every leg has room, as if passengers could change seats at each stop. */
class LegCounters {
  seatLegs = 0;
  private readonly taken = new Map<string, number[]>();

  sell(trip: Trip): boolean {
    const capacity = trip.run.layout.seatsOf(trip.class).length;
    const fits = this.legsOf(trip)
      .slice(trip.fromStop, trip.toStop)
      .every((taken) => taken < capacity);
    if (fits) this.add(trip, 1);
    return fits;
  }

  add(trip: Trip, passengers: number): void {
    const legs = this.legsOf(trip);
    for (let leg = trip.fromStop; leg < trip.toStop; leg++)
      legs[leg] = (legs[leg] ?? 0) + passengers;
    this.seatLegs += passengers * lengthOf(trip);
  }

  private legsOf({ run, class: seatClass }: Trip): number[] {
    const legs = this.taken.get(seatClass) ?? run.stops.map(() => 0);
    this.taken.set(seatClass, legs);
    return legs;
  }
}

interface Arrival {
  readonly trip: Trip;
  readonly counted: boolean;
  /** Missing if the stack had no seat for it. */
  readonly giveBack?: () => Promise<unknown>;
}

const lengthOf = (trip: Trip): number => trip.toStop - trip.fromStop;

/** How much of a train is sold, against what per-leg counters would sell to the same arrivals. */
export const seatYield: Scenario = async (bench) => {
  const runs = await bench.timetables.freshRuns(SEEDS);
  const startMs = performance.now();
  const [results, usage] = await measureUsage(bench.stack, () =>
    Promise.all(runs.map((run, seed) => fill(bench, run, new Random(0x9e3779b9 * (seed + 1))))),
  );
  const count = results.reduce((sum, { arrivals }) => sum + arrivals, 0);
  const percent = results.reduce((sum, { share }) => sum + (100 * share) / SEEDS, 0);
  return {
    ...figuresOf({ unit: 'arrivals', count, seconds: (performance.now() - startMs) / 1000 }, usage),
    details: { percentOfCounters: percent },
    target: `${MIN_PERCENT}% of the seat-legs that per-leg counters sell`,
    met: percent >= MIN_PERCENT,
  };
};

/**
 * Single travellers arrive until they have asked for the train's capacity. Those between two refunds
 * are sent together, so the stack may take them in another order than the counters do.
 */
async function fill(
  bench: Bench,
  run: Run,
  random: Random,
): Promise<{ arrivals: number; share: number }> {
  const counters = new LegCounters();
  const present: Arrival[] = [];
  let arrivals = 0;
  let demand = run.layout.seats.length * (run.stops.length - 1);
  while (demand > 0) {
    bench.options.signal.throwIfAborted();
    const trips: Trip[] = [];
    let isRefundDue = false;
    while (demand > 0 && !isRefundDue) {
      const trip = randomTrip(() => run, random);
      trips.push(trip);
      demand -= lengthOf(trip);
      isRefundDue = random.fraction() < REFUNDED_SHARE;
    }
    arrivals += trips.length;
    const arriving = trips.map(async (trip) => ({
      trip,
      counted: counters.sell(trip),
      giveBack: await order(bench, trip),
    }));
    present.push(...(await Promise.all(arriving)));
    if (!isRefundDue) continue;
    for (const leaving of present.splice(random.integer(0, present.length - 1), 1)) {
      if (leaving.counted) counters.add(leaving.trip, -1);
      await leaving.giveBack?.();
    }
  }
  const seatLegs = present.reduce((sum, one) => sum + (one.giveBack ? lengthOf(one.trip) : 0), 0);
  return { arrivals, share: seatLegs / counters.seatLegs };
}

/** A cancellation stands for a refund, since both return the seat alike. */
async function order({ target, customers }: Bench, trip: Trip): Promise<Arrival['giveBack']> {
  const call = customers.order(trip);
  try {
    const { id } = await target.order.post<OrderView>('/v1/orders', call);
    return () => target.order.post(`/v1/orders/${id}/cancel`, { token: call.token });
  } catch (error) {
    if (error instanceof ProblemError && error.problem.code === 'sold-out') return undefined;
    throw error;
  }
}
