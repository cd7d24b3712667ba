import type { Bench, Load, Scenario } from '../bench';
import { againstFloor } from '../figures';
import { orderRequest, randomTrip } from '../requests';

const ORDERS_PER_RUN = 2000;
const MAX_P99_MS = 200;

/** Everyone buys random stretches of one run, and moves to a fresh one before it is full. */
export function rushLoad({ timetables, customers, random }: Bench, maxPartySize = 1): Load {
  const ordersPerRun = ORDERS_PER_RUN / ((1 + maxPartySize) / 2);
  return {
    kind: 'orders',
    connections: 256,
    async prepare(count) {
      const runs = await timetables.freshRuns(Math.ceil(count / ordersPerRun));
      let made = 0;
      return () => {
        const run = runs[Math.floor(made++ / ordersPerRun)];
        if (!run) throw new RangeError('More orders were made than were prepared for');
        const trip = randomTrip(() => run, random);
        return orderRequest(customers.order(trip, random.integer(1, maxPartySize)));
      };
    },
  };
}

export const rush: Scenario = async (bench) => {
  const figures = await bench.measure(rushLoad(bench));
  const { target, met } = againstFloor(figures, 14);
  return {
    ...figures,
    target: `${target}, and p99 under ${MAX_P99_MS} ms`,
    met: met && figures.p99Ms < MAX_P99_MS,
  };
};
