import type { StackOptions } from '@railseat/local-stack';
import type { Scenario } from '../bench';
import { aged } from './aged';
import { copies } from './copies';
import { freshness } from './freshness';
import { importNational } from './import';
import { lifecycle } from './lifecycle';
import { overload } from './overload';
import { redisMemory } from './redis-memory';
import { rush } from './rush';
import { searchHot } from './search-hot';
import { searchWide } from './search-wide';
import { single } from './single';
import { soldOut } from './sold-out';
import { spread } from './spread';
import { seatYield } from './yield';

interface Entry {
  readonly run: Scenario;
  readonly follows?: string;
  /** Has it run on a further, empty stack, which is audited too. */
  readonly ownStack?: Pick<StackOptions, 'copies'>;
}

/** In the order in which they run. */
export const SCENARIOS: Readonly<Record<string, Entry>> = {
  import: { run: importNational },
  rush: { run: rush },
  overload: { run: overload, follows: 'rush' },
  spread: { run: spread },
  'search-wide': { run: searchWide, follows: 'spread' },
  'search-hot': { run: searchHot },
  lifecycle: { run: lifecycle },
  'sold-out': { run: soldOut },
  single: { run: single },
  freshness: { run: freshness, follows: 'rush' },
  'redis-memory': { run: redisMemory },
  yield: { run: seatYield },
  copies: { run: copies, follows: 'rush', ownStack: { copies: { ticket: 2 } } },
  aged: { run: aged, follows: 'search-wide', ownStack: {} },
};
