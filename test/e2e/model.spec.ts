import fc from 'fast-check';
import { ADMIN, eventually, openShop, row, type Shop } from '../support';
import { CONSISTS, NaiveOperator } from './naive-operator';
import { NaiveRun, type SeatClass } from './naive-run';

const SEED = Number(process.env.SEED ?? 12306);
const STOP_COUNTS = [2, 33, 65, 119];
const ROUNDS = 4;
const STEPS_PER_ROUND = 50;
/** An order outlives one tick and expires in its second. */
const TICK_MS = 13 * 60_000;

const OPERATED_STOP_COUNTS = [3, 6, 12];
const OPERATED_STEPS = 120;

function stepsOn(stopCount: number, operator?: NaiveOperator) {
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
  const actions = (by: NaiveOperator) => [
    step(
      2,
      (_, ...values) => by.block(...values),
      pick,
      stretch,
      fc.constantFrom('keep' as const, 'move' as const),
    ),
    step(2, (_, half) => by.unblock(half), fc.boolean()),
    step(1, (_, { from }) => by.toggleSale(from), stretch),
    step(1, (_, ...values) => by.toggleQuota(...values), fc.integer({ min: 1, max: 2 }), legs),
    step(1, (_, which) => by.swap(which), pick),
  ];
  return fc.oneof(
    step(6, (run, ...values) => run.order(...values), stretch, riders, fc.boolean()),
    step(4, (run, which) => run.end('pay', which), pick),
    step(2, (run, which) => run.end('cancel', which), pick),
    step(2, (run, which) => run.refund(which), pick),
    step(2, (run, ...values) => run.change(...values), pick, stretch, seatClass, fc.boolean()),
    step(2, (run, ...values) => run.wait(...values), stretch, riders),
    step(1, (run, which) => run.withdraw(which), pick),
    ...(operator ? actions(operator) : []),
  );
}

let shop: Shop;

beforeAll(async () => {
  shop = await openShop();
});

const coachesOf = (letters: string) => [row('A F', 'first'), row(letters, 'second', '2')];

async function runsWith(stopCounts: number[]) {
  const runs: NaiveRun[] = [];
  for (const stopCount of stopCounts) {
    const runId = await shop.line(`N${stopCount}`, stopCount, ...coachesOf('ABC DF'));
    runs.push(new NaiveRun(shop, runId, stopCount));
  }
  return runs;
}

/** Those of the outcomes that no run has seen. */
const unseen = (runs: NaiveRun[], outcomes: string[]) =>
  outcomes.filter((outcome) => !runs.some((run) => run.outcomes.has(outcome)));

it(`sells, refunds, changes and keeps a waitlist as a naive model does (SEED=${SEED})`, async () => {
  const runs = await runsWith(STOP_COUNTS);

  async function play(run: NaiveRun, round: number) {
    const sampling = { seed: SEED + round, numRuns: STEPS_PER_ROUND, unbiased: true };
    for (const step of fc.sample(stepsOn(run.stopCount), sampling)) await step(run);
    await eventually(() => run.check());
  }

  for (let round = 0; round < ROUNDS; round++) {
    await Promise.all(runs.map((run) => play(run, round)));
    await shop.stack.advanceClock(TICK_MS);
    for (const run of runs) await run.tick();
  }
  expect(
    unseen(runs, [
      ...['sold', 'sold with seat changes', 'sold-out', 'paid', 'cancelled', 'expired'],
      ...['already-paid', 'order-closed', 'refunded', 'change-pending', 'already-changed'],
      ...['changed', 'changed once paid', 'waiting', 'seats-available', 'fulfilled', 'withdrawn'],
    ]),
  ).toEqual([]);
  expect(await shop.audit()).toEqual([]);
}, 240_000);

it(`obeys the operator amid all that, as a naive model does (SEED=${SEED})`, async () => {
  for (const [which, letters] of CONSISTS.entries()) {
    await shop.stack.ticket.put(
      `/v1/admin/consists/consist-${which}`,
      { coaches: coachesOf(letters) },
      ADMIN,
    );
  }
  const runs = await runsWith(OPERATED_STOP_COUNTS);
  const operators = runs.map((run) => new NaiveOperator(run));
  await Promise.all(
    runs.map(async (run, at) => {
      const sampling = { seed: SEED + at, numRuns: OPERATED_STEPS, unbiased: true };
      for (const [done, step] of fc
        .sample(stepsOn(run.stopCount, operators[at]), sampling)
        .entries()) {
        await step(run);
        if (done % 30 === 29) await eventually(() => run.check());
      }
    }),
  );
  for (const operator of operators) await operator.cancel();
  for (const run of runs) await eventually(() => run.check());
  expect(
    unseen(runs, [
      ...['block', 'unblock', 'stop-sale', 'resume-sale', 'not-on-sale', 'set-quota', 'end-quota'],
      ...['swap', 'kept', 'moved', 'unseated', 'fulfilled'],
    ]),
  ).toEqual([]);
  expect(await shop.audit()).toEqual([]);
}, 240_000);
