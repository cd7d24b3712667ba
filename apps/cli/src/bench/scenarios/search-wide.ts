import type { Scenario } from '../bench';
import { againstFloor } from '../figures';
import { randomTrip, searchRequest } from '../requests';

/** Random served pairs and dates of the national timetable. It follows `spread`. */
export const searchWide: Scenario = async (bench) => {
  const { random } = bench;
  const { runs } = await bench.timetables.national();
  const search = (): string => {
    const { run, fromStop, toStop } = randomTrip(() => random.pick(runs), random);
    const [from = '', to = ''] = [fromStop, toStop].map((stop) => run.stops[stop]?.station.code);
    return searchRequest({ from, to, date: run.boardingDate(fromStop) });
  };
  const figures = await bench.measure({ kind: 'searches', connections: 64, prepare: () => search });
  return againstFloor(figures, 15);
};
