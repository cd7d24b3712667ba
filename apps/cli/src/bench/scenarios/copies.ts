import { CliError } from '../../output';
import type { Scenario } from '../bench';
import { rushLoad } from './rush';

const MIN_PERCENT = 80;

/**
 * `rush` with two copies of `ticket`. As in a deployment, `order` sends all of a run's orders to one
 * copy, by a hash of its id. So the copies take the hot run in turns, and seldom contend for it.
 */
export const copies: Scenario = async (bench) => {
  const one = bench.outcomes.get('rush');
  if (!one) throw new CliError("It needs rush's rate.");
  const figures = await bench.measure(rushLoad(bench));
  const percentOfOneCopy = (100 * figures.perSecond) / one.perSecond;
  return {
    ...figures,
    details: { percentOfOneCopy },
    target: `${MIN_PERCENT}% of one copy's rate`,
    met: percentOfOneCopy >= MIN_PERCENT,
  };
};
