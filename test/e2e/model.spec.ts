import fc from 'fast-check';
import { eventually, row, Shop, SHOP_CLOCK, startStack } from '../support';
import { NaiveRun, type SeatClass } from './naive-run';

const SEED = Number(process.env.SEED ?? 12306);
const STOP_COUNTS = [2, 33, 65, 119];
const ROUNDS = 4;
const STEPS_PER_ROUND = 50;
/** An order outlives one tick and expires in its second. */
const TICK_MS = 13 * 60_000;

function stepsOn(stopCount: number) {
  const seatClass = fc.constantFrom<SeatClass>('first', 'second', 'second');
  const legs = fc.oneof(fc.integer({ min: 1, max: 4 }), fc.integer({ min: 1, max: stopCount }));
  const stretch = fc
    .tuple(fc.nat(stopCount - 2), legs)
    .map(([from, length]) => ({ from, to: Math.min(from + length, stopCount - 1) }));
  const riders = fc.array(seatClass, { minLength: 1, maxLength: 3 });
  const pick = fc.nat(5);
  const step = <T extends unknown[]>(
    weight: number,
    act: (run: NaiveRun, ...values: T) => Promise<void>,
    ...arbitraries: { [K in keyof T]: fc.Arbitrary<T[K]> }
  ) => ({
    weight,
    arbitrary: fc.tuple<T>(...arbitraries).map((values) => (run: NaiveRun) => act(run, ...values)),
  });
  return fc.oneof(
    step(6, (run, ...values) => run.order(...values), stretch, riders, fc.boolean()),
    step(4, (run, which) => run.end('pay', which), pick),
    step(2, (run, which) => run.end('cancel', which), pick),
    step(2, (run, which) => run.refund(which), pick),
    step(2, (run, ...values) => run.change(...values), pick, stretch, seatClass, fc.boolean()),
    step(2, (run, ...values) => run.wait(...values), stretch, riders),
    step(1, (run, which) => run.withdraw(which), pick),
  );
}

it(`sells, refunds, changes and keeps a waitlist as a naive model does (SEED=${SEED})`, async () => {
  const stack = await startStack({
    clock: SHOP_CLOCK,
    copies: { relay: 0 },
    servers: ['mysql', 'redis'],
  });
  const shop = new Shop(stack);
  const runs: NaiveRun[] = [];
  for (const stopCount of STOP_COUNTS) {
    const runId = await shop.line(
      `N${stopCount}`,
      stopCount,
      row('A F', 'first'),
      row('ABC DF', 'second', '2'),
    );
    runs.push(new NaiveRun(shop, runId, stopCount));
  }

  async function play(run: NaiveRun, round: number) {
    const sampling = { seed: SEED + round, numRuns: STEPS_PER_ROUND, unbiased: true };
    for (const step of fc.sample(stepsOn(run.stopCount), sampling)) await step(run);
    await eventually(() => run.check());
  }

  for (let round = 0; round < ROUNDS; round++) {
    await Promise.all(runs.map((run) => play(run, round)));
    await stack.advanceClock(TICK_MS);
    for (const run of runs) await run.tick();
  }
  expect([...new Set(runs.flatMap((run) => [...run.outcomes]))]).toEqual(
    expect.arrayContaining([
      ...['sold', 'sold with seat changes', 'sold-out', 'paid', 'cancelled', 'expired'],
      ...['already-paid', 'order-closed', 'refunded', 'change-pending', 'already-changed'],
      ...['changed', 'changed once paid', 'waiting', 'seats-available', 'fulfilled', 'withdrawn'],
    ]),
  );
  expect(await shop.audit()).toEqual([]);
}, 240_000);
