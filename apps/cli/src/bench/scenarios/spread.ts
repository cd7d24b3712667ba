import type { Scenario } from '../bench';
import { againstFloor } from '../figures';
import { orderRequest, randomTrip } from '../requests';

/** Orders over random runs of the national timetable, so that few share a run. */
export const spread: Scenario = async (bench) => {
  const { customers, random } = bench;
  const { runs } = await bench.timetables.national();
  const order = (): string =>
    orderRequest(customers.order(randomTrip(() => random.pick(runs), random)));
  const figures = await bench.measure({ kind: 'orders', connections: 256, prepare: () => order });
  return againstFloor(figures, 9);
};
