import type { Scenario } from '../bench';
import { againstFloor } from '../figures';
import { randomTrip, searchRequest } from '../requests';

/** Random served pairs and dates of the national timetable. It follows `spread`. */
export const searchWide: Scenario = async (bench) => {
  const { random } = bench;
  const { runs, timetable } = await bench.timetables.national();
  const search = (): string => {
    for (;;) {
      const { run, fromStop, toStop } = randomTrip(() => random.pick(runs), random);
      const [from, to] = [fromStop, toStop].map((stop) => run.stops[stop]?.station);
      if (!from || !to) throw new RangeError('The trip is not on its run');
      const date = run.boardingDate(fromStop);
      // A trip's pair is drawn once for each of its trains. This makes up for that.
      if (random.fraction() * timetable.journeys([from], [to], date).length >= 1) continue;
      return searchRequest({ from: from.code, to: to.code, date });
    }
  };
  const figures = await bench.measure({ kind: 'searches', connections: 64, prepare: () => search });
  return againstFloor(figures, 15);
};
