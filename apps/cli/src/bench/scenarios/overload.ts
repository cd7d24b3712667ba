import pidusage from 'pidusage';
import { setTimeout as pause } from 'node:timers/promises';
import { CliError } from '../../output';
import type { Scenario } from '../bench';
import { keptPace } from '../figures';
import { rushLoad } from './rush';

const TIMES_PEAK = 3;
/** More than the service works on and keeps waiting, so that some are always free to send. */
const CONNECTIONS = 1200;
const MIN_SHARE_OF_PEAK = 0.8;
const MAX_P99_MS = 1000;
const MAX_MEMORY_GROWTH = 1.15;
const SAMPLE_MS = 250;

/** The orders of `rush`, offered at three times the rate that it reached. */
export const overload: Scenario = async (bench) => {
  const peakPerSecond = bench.outcomes.get('rush')?.perSecond;
  if (!peakPerSecond) throw new CliError('It needs the rate of rush.');
  const { order, ticket } = bench.stack.pids;
  const pids = [order, ticket].filter((pid) => pid !== undefined);
  const memoryBytes: number[] = [];
  const figures = await bench.measure({
    ...rushLoad(bench),
    connections: CONNECTIONS,
    perSecond: TIMES_PEAK * peakPerSecond,
    script: ['overload'],
    withoutFloor: true,
    async probe(over) {
      while (!over.aborted) {
        const usages = Object.values(await pidusage(pids));
        memoryBytes.push(usages.reduce((sum, { memory }) => sum + memory, 0));
        await pause(SAMPLE_MS);
      }
    },
  });

  const { 201: created = 0, 503: shed = 0 } = figures.statuses;
  const offeredPerSecond = (created + shed) / (figures.seconds - figures.drainSeconds);
  const half = Math.ceil(memoryBytes.length / 2);
  const details = {
    timesPeakOffered: offeredPerSecond / peakPerSecond,
    shareOfPeak: figures.perSecond / peakPerSecond,
    memoryGrowthInSecondHalf: Math.max(...memoryBytes) / Math.max(...memoryBytes.slice(0, half)),
  };
  return {
    ...figures,
    details,
    target: `${100 * MIN_SHARE_OF_PEAK}% of rush's rate at ${TIMES_PEAK} times its load, their p99 under ${MAX_P99_MS} ms, and flat memory`,
    met:
      keptPace(offeredPerSecond, TIMES_PEAK * peakPerSecond) &&
      details.shareOfPeak >= MIN_SHARE_OF_PEAK &&
      figures.p99Ms < MAX_P99_MS &&
      details.memoryGrowthInSecondHalf <= MAX_MEMORY_GROWTH,
  };
};
