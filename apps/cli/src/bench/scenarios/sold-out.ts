import type { Run } from '@railseat/timetable';
import type { Bench, Scenario } from '../bench';
import { againstFloor } from '../figures';
import { orderRequest, randomTrip } from '../requests';

const MAX_PARTY_SIZE = 9;

/** Sells every seat from end to end. */
export async function sellOut({ customers, target }: Bench, run: Run): Promise<void> {
  const wholeWay = { run, fromStop: 0, toStop: run.stops.length - 1 };
  for (const seatClass of run.layout.classes) {
    for (let left = run.layout.seatsOf(seatClass).length; left > 0; left -= MAX_PARTY_SIZE) {
      const trip = { ...wholeWay, class: seatClass };
      await target.order.post('/v1/orders', customers.order(trip, Math.min(left, MAX_PARTY_SIZE)));
    }
  }
}

/** Orders for a run that has no seat left. */
export const soldOut: Scenario = async (bench) => {
  const { customers, random } = bench;
  const run = random.pick(await bench.timetables.freshRuns(1));
  await sellOut(bench, run);
  const order = (): string => orderRequest(customers.order(randomTrip(() => run, random)));
  const figures = await bench.measure({ kind: 'refusals', connections: 256, prepare: () => order });
  return againstFloor(figures, 25);
};
