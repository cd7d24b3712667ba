import type { Journey } from '@railseat/timetable';
import type { Bench, Scenario } from '../bench';
import { againstFloor, keptPace } from '../figures';
import { Random } from '../random';
import { orderRequest, randomTrip, searchRequest } from '../requests';

const PAIRS = 20;
/** Its own, so that the pairs do not depend on what earlier scenarios have drawn. */
const PAIRS_SEED = 1;
const ORDERS_PER_SECOND = 200;
const MAX_DRAWS = 1000;

interface Pair {
  readonly query: { from: string; to: string; date: string };
  readonly journeys: readonly Journey[];
}

/** A few busy city pairs, while orders keep changing their answers. */
export const searchHot: Scenario = async (bench) => {
  const { customers, random } = bench;
  const pairs = await busyPairs(bench);
  const journeys = pairs.flatMap((pair) => pair.journeys);
  const order = (): string => {
    const journey = random.pick(journeys);
    const seat = random.pick(journey.run.layout.seats);
    return orderRequest(customers.order({ ...journey, class: seat.class }));
  };
  const figures = await bench.measure({
    kind: 'searches',
    connections: 64,
    prepare: () => () => searchRequest(random.pick(pairs).query),
    background: {
      kind: 'orders',
      connections: 128,
      perSecond: ORDERS_PER_SECOND,
      prepare: () => order,
    },
  });
  const { target, met } = againstFloor(figures, 60);
  const ordersPerSecond = (figures.statuses['background 201'] ?? 0) / figures.seconds;
  return {
    ...figures,
    details: { ordersPerSecond },
    target: `${target}, beside ${ORDERS_PER_SECOND} orders/s`,
    met: met && keptPace(ordersPerSecond, ORDERS_PER_SECOND),
  };
};

/** The ends of random trips, so a pair's chance grows with the number of its trains. */
async function busyPairs({ timetables }: Bench): Promise<Pair[]> {
  const random = new Random(PAIRS_SEED);
  const { timetable, runs } = await timetables.national();
  const pairs = new Map<string, Pair>();
  for (let draw = 0; draw < MAX_DRAWS && pairs.size < PAIRS; draw++) {
    const { run, fromStop, toStop } = randomTrip(() => random.pick(runs), random);
    const [from = '', to = ''] = [fromStop, toStop].map((stop) => {
      const station = run.stops[stop]?.station;
      return station?.city ?? station?.code;
    });
    const date = run.boardingDate(fromStop);
    const { stations } = timetable;
    const journeys = timetable.journeys(stations.resolve(from), stations.resolve(to), date);
    pairs.set(`${from} ${to}`, { query: { from, to, date }, journeys });
  }
  return [...pairs.values()];
}
