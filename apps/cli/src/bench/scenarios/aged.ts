import { CliError } from '../../output';
import { storeOrders } from '../aging/store-orders';
import type { Scenario } from '../bench';
import { searchWide } from './search-wide';
import { spread } from './spread';

export const FULL_AGED_ORDERS = 2_000_000;
const MIN_PERCENT = 80;

/** `spread` and `search-wide` again, with many orders stored. The main figures are those of `spread`. */
export const aged: Scenario = async (bench) => {
  const [emptySpread, emptySearch] = ['spread', 'search-wide'].map((name) =>
    bench.outcomes.get(name),
  );
  if (!emptySpread || !emptySearch) {
    throw new CliError('It needs the rates of spread and search-wide.');
  }
  const startMs = performance.now();
  const storedOrders = await storeOrders(bench, bench.options.agedOrders);
  const secondsToStore = (performance.now() - startMs) / 1000;
  const orders = await spread(bench);
  const searches = await searchWide(bench);
  const details = {
    storedOrders,
    secondsToStore,
    spreadPercentOfEmpty: (100 * orders.perSecond) / emptySpread.perSecond,
    searchesPerSecond: searches.perSecond,
    searchP50Ms: searches.p50Ms ?? NaN,
    searchP99Ms: searches.p99Ms ?? NaN,
    searchPercentOfEmpty: (100 * searches.perSecond) / emptySearch.perSecond,
  };
  return {
    ...orders,
    details,
    target: `${MIN_PERCENT}% of the empty rates of spread and search-wide, with ${FULL_AGED_ORDERS.toLocaleString('en-US')} orders stored`,
    met:
      storedOrders >= FULL_AGED_ORDERS &&
      Math.min(details.spreadPercentOfEmpty, details.searchPercentOfEmpty) >= MIN_PERCENT,
  };
};
