import type { Scenario } from '../bench';
import { againstFloor } from '../figures';
import { rushLoad } from './rush';

const MAX_PARTY_SIZE = 4;

/** Each order is then paid or cancelled. Latencies are those of all three calls. */
export const lifecycle: Scenario = async (bench) => {
  const paymentsToken = bench.target.mint({ customer: 'railseat-bench', scopes: ['payments'] });
  const load = rushLoad(bench, MAX_PARTY_SIZE);
  return againstFloor(await bench.measure({ ...load, script: ['lifecycle', paymentsToken] }), 5);
};
