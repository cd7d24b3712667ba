import type { Scenario } from '../bench';
import { freshness } from './freshness';
import { importNational } from './import';
import { lifecycle } from './lifecycle';
import { overload } from './overload';
import { rush } from './rush';
import { searchHot } from './search-hot';
import { searchWide } from './search-wide';
import { single } from './single';
import { soldOut } from './sold-out';
import { spread } from './spread';
import { seatYield } from './yield';

/** In the order in which they run. */
export const SCENARIOS: Readonly<Record<string, { run: Scenario; follows?: string }>> = {
  import: { run: importNational },
  rush: { run: rush },
  spread: { run: spread },
  'search-wide': { run: searchWide, follows: 'spread' },
  'search-hot': { run: searchHot },
  lifecycle: { run: lifecycle },
  'sold-out': { run: soldOut },
  single: { run: single },
  freshness: { run: freshness, follows: 'rush' },
  overload: { run: overload, follows: 'rush' },
  yield: { run: seatYield },
};
