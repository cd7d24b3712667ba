import fc from 'fast-check';
import { eventually, row, Shop, SHOP_CLOCK, startStack } from '../support';

const SEED = Number(process.env.SEED ?? 12306);
const STOP_COUNTS = [2, 33, 65, 119];
const ROUNDS = 4;
const STEPS_PER_ROUND = 40;
/** An order outlives one tick and expires in its second. */
const TICK_MS = 13 * 60_000;
const SEATS = { first: ['1A', '1F'], second: ['1A', '1B', '1C', '1D', '1F'] };

type SeatClass = keyof typeof SEATS;

const stepsOn = (stopCount: number) =>
  fc.oneof(
    {
      weight: 3,
      arbitrary: fc.record({
        action: fc.constant('order' as const),
        from: fc.nat(stopCount - 2),
        legs: fc.oneof(fc.integer({ min: 1, max: 4 }), fc.integer({ min: 1, max: stopCount })),
        riders: fc.array(fc.constantFrom<SeatClass>('first', 'second', 'second'), {
          minLength: 1,
          maxLength: 3,
        }),
      }),
    },
    { weight: 1, arbitrary: fc.record({ action: fc.constant('pay' as const), pick: fc.nat(5) }) },
    {
      weight: 1,
      arbitrary: fc.record({ action: fc.constant('cancel' as const), pick: fc.nat(5) }),
    },
  );

/** Knows nothing of masks: a seat is free if no live ticket on it overlaps. */
class NaiveRun {
  readonly orders: { view: any; status: string; round: number }[] = [];
  readonly outcomes = new Set<string>();

  constructor(
    private readonly shop: Shop,
    readonly runId: string,
    readonly stopCount: number,
  ) {}

  freeSeats(seatClass: SeatClass, from: number, to: number) {
    const taken = this.orders
      .filter(({ status }) => status === 'pending' || status === 'paid')
      .flatMap(({ view }) => view.tickets)
      .filter(
        (ticket) => ticket.class === seatClass && ticket.fromStop < to && from < ticket.toStop,
      );
    return SEATS[seatClass].filter((seat) => !taken.some((ticket) => ticket.seat === seat));
  }

  async order(from: number, to: number, riders: SeatClass[], round: number) {
    const free = {
      first: this.freeSeats('first', from, to),
      second: this.freeSeats('second', from, to),
    };
    const fits = riders.every(
      (name) => free[name].length >= riders.filter((other) => other === name).length,
    );
    const { status, body } = await this.shop.buy(this.runId, from, to, { riders });
    this.outcomes.add(body.code ?? 'sold');
    expect(body.code ?? status).toBe(fits ? 201 : 'sold-out');
    if (!fits) return;
    for (const [index, seatClass] of riders.entries()) {
      expect(body.tickets[index]).toMatchObject({ class: seatClass, fromStop: from, toStop: to });
      expect(free[seatClass]).toContain(body.tickets[index].seat);
      free[seatClass] = free[seatClass].filter((seat) => seat !== body.tickets[index].seat);
    }
    this.orders.push({ view: body, status: 'pending', round });
  }

  async end(action: 'pay' | 'cancel', pick: number) {
    const order = this.orders.at(-1 - pick);
    if (!order) return;
    const { status, body } = await this.shop[action](order.view);
    const succeeds =
      order.status === 'pending' || (action === 'cancel' && order.status === 'cancelled');
    const refusal = order.status === 'paid' ? 'already-paid' : 'order-closed';
    expect(body.code ?? status).toBe(succeeds ? 200 : refusal);
    if (succeeds) order.status = action === 'pay' ? 'paid' : 'cancelled';
    this.outcomes.add(body.code ?? order.status);
  }

  expire(throughRound: number) {
    for (const order of this.orders) {
      if (order.status !== 'pending' || order.round > throughRound) continue;
      order.status = 'expired';
      this.outcomes.add('expired');
    }
  }

  async check() {
    const stored = await Promise.all(this.orders.map(({ view }) => this.shop.reload(view)));
    expect(stored.map((order) => order.status)).toEqual(this.orders.map((order) => order.status));
    for (const seatClass of ['first', 'second'] as const) {
      const expected: Record<string, number> = {};
      for (let from = 0; from < this.stopCount; from++) {
        for (let to = from + 1; to < this.stopCount; to++) {
          expected[`${from}-${to}`] = this.freeSeats(seatClass, from, to).length;
        }
      }
      expect(await this.shop.pairs(this.runId, seatClass)).toEqual(expected);
    }
  }
}

it(`orders, pays, cancels and expires as a naive model does (SEED=${SEED})`, async () => {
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
    for (const step of fc.sample(stepsOn(run.stopCount), sampling)) {
      if (step.action !== 'order') await run.end(step.action, step.pick);
      else
        await run.order(
          step.from,
          Math.min(step.from + step.legs, run.stopCount - 1),
          step.riders,
          round,
        );
    }
    await run.check();
  }

  for (let round = 0; round < ROUNDS; round++) {
    await Promise.all(runs.map((run) => play(run, round)));
    await stack.advanceClock(TICK_MS);
    for (const run of runs) {
      run.expire(round - 1);
      await eventually(() => run.check());
    }
  }
  expect(new Set(runs.flatMap((run) => [...run.outcomes]))).toEqual(
    new Set(['sold', 'sold-out', 'paid', 'cancelled', 'expired', 'already-paid', 'order-closed']),
  );
  expect(await shop.audit()).toEqual([]);
});
