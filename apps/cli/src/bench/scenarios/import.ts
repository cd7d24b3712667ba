import { CliError } from '../../output';
import type { Scenario } from '../bench';
import { figuresOf } from '../figures';
import { nationalCsv, ROWS } from '../national-csv';
import { measureUsage } from '../usage';

const MAX_SECONDS = 10;

/** The made-up national timetable, from its upload until it is on sale. */
export const importNational: Scenario = async (bench) => {
  if (await bench.timetables.hasNational()) {
    throw new CliError('The stack has a national timetable already.');
  }
  const csv = nationalCsv();
  const [seconds, usage] = await measureUsage(bench.stack, async () => {
    const startMs = performance.now();
    await bench.timetables.importNational(csv);
    return (performance.now() - startMs) / 1000;
  });
  const figures = figuresOf({ unit: 'rows', count: ROWS, seconds }, usage);
  return { ...figures, target: `${MAX_SECONDS} s`, met: seconds <= MAX_SECONDS };
};
