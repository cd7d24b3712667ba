import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  eventually,
  lineOf,
  openShop,
  rider,
  row,
  type Shop,
  tempFolder,
  type TestStack,
} from '../support';

let stack: TestStack;
let shop: Shop;

const COACH = { ...row('ABC DF'), rows: 10 };

beforeAll(async () => {
  const policyFile = join(tempFolder(), 'policy.json');
  writeFileSync(
    policyFile,
    JSON.stringify({ sale: { releaseTimeByStation: { 'Late-0': '15:30' } } }),
  );
  shop = await openShop({
    env: { RAILSEAT_POLICY_FILE: policyFile },
    copies: { ticket: 2, order: 2 },
  });
  stack = shop.stack;
});

afterAll(async () => expect(await shop.audit()).toEqual([]));

const codesOf = (answers: { status: number; body: any }[]) =>
  answers.map(({ status, body }) => body.code ?? status);

describe('seat choice', () => {
  const wishing = (wish: object, seatClass = 'second') => ({
    riders: [{ ...rider(seatClass), wish }],
  });

  it('gives an exact seat once, then says that the wish is unmet, or refuses if it is required', async () => {
    const runId = await shop.line('C1', 2, COACH);
    const wish = { coach: '1', seat: '7D' };
    expect((await shop.order(runId, 0, 1, wishing(wish))).tickets).toMatchObject([
      { seat: '7D', wishMet: true },
    ]);
    expect((await shop.order(runId, 0, 1, wishing(wish))).tickets).toMatchObject([
      { wishMet: false },
    ]);
    expect((await shop.buy(runId, 0, 1, wishing({ ...wish, required: true }))).body.code).toBe(
      'wish-unmet',
    );
    const { body } = await shop.buy(runId, 0, 1, wishing({ coach: '1', seat: '77D' }));
    expect(body.errors).toMatchObject([{ pointer: '/passengers/0/wish/seat' }]);
  });

  it('sells berths by level, at their own prices, and standing places', async () => {
    const { coaches, ...train } = lineOf('C2', 30, []);
    const runId = await shop.publish('C2', { ...train, consist: '25G' } as typeof train);
    const [{ classes }] = await shop.search('C2-0', 'C2-29', undefined, { class: 'hard-sleeper' });
    const [lower, , upper] = classes[0].berths;
    expect(lower.price.amount).toBeGreaterThan(upper.price.amount);

    const riders = [...wishing({ berth: 'lower' }, 'hard-sleeper').riders, rider('standing')];
    expect((await shop.order(runId, 0, 29, { riders })).tickets).toMatchObject([
      { berth: 'lower', price: lower.price },
      { class: 'standing', seat: null },
    ]);
  });

  it('offers and sells a trip with a change of seats, at the through fare', async () => {
    const runId = await shop.line('C3', 5, row('A F'));
    await shop.order(runId, 0, 1, wishing({ letter: 'A' }));
    await shop.order(runId, 3, 4, wishing({ letter: 'F' }));
    // The other copy may have made these sales.
    await eventually(async () => (await shop.pairs(runId))['0-4'] === 0);
    const [{ classes }] = await shop.search('C3-0', 'C3-4');
    expect(classes).toMatchObject([{ available: 0, seatChanges: { count: 1, atStops: [3] } }]);
    expect((await shop.buy(runId, 0, 4)).body.code).toBe('sold-out');

    const order = await shop.paidOrder(runId, 0, 4, { fields: { allowSeatChanges: true } });
    expect(order).toMatchObject({
      total: classes[0].price,
      tickets: [
        { seat: '1F', fromStop: 0, toStop: 3 },
        { seat: '1A', fromStop: 3, toStop: 4 },
      ],
    });
    expect((await shop.refund(order, { ticketIds: [order.tickets[0].id] })).status).toBe(422);
    expect((await shop.refund(order)).body.fee.amount).toBe(200);
  });
});

it('discounts children and students, and guards an expected total', async () => {
  const runId = await shop.line('F1', 2, COACH);
  const riders = ['adult', 'child', 'student'].map((type) => ({ ...rider(), type }));
  const expecting = (amount: number) =>
    shop.buy(runId, 0, 1, { riders, fields: { expectedTotal: { amount, currency: 'CNY' } } });

  expect((await expecting(3000)).body).toMatchObject({
    code: 'price-changed',
    total: { amount: 2250 },
  });
  expect(await shop.pairs(runId)).toEqual({ '0-1': 50 });
  expect((await expecting(2250)).body.tickets.map((ticket: any) => ticket.price.amount)).toEqual([
    1000, 500, 750,
  ]);
});

describe('real names', () => {
  const holder = (documentId: string) => ({ riders: [{ ...rider(), documentId }] });

  it('refuses a second journey at the same time, however the document is typed', async () => {
    const [one, other] = [await shop.line('N1', 4, COACH), await shop.line('N2', 4, COACH)];
    const first = await shop.order(one, 0, 2, holder('ab123x'));
    const answers = [
      await shop.buy(other, 1, 3, holder(' AB 123 X')),
      await shop.buy(one, 1, 2, holder('ＡＢ１２３Ｘ')),
      await shop.buy(other, 0, 1, {
        riders: [...holder('twice').riders, ...holder('TWICE').riders],
      }),
      await shop.buy(other, 2, 3, holder('AB123X')),
    ];
    expect(codesOf(answers)).toEqual([
      'journey-conflict',
      'journey-conflict',
      'journey-conflict',
      201,
    ]);
    await shop.cancel(first);
    expect((await shop.buy(other, 0, 2, holder('AB123X'))).status).toBe(201);
  });

  it('lets one of many orders through, when they arrive at once on different trains', async () => {
    const runIds = await Promise.all(
      [1, 2, 3, 4, 5, 6, 7, 8].map((n) => shop.line(`N3x${n}`, 3, COACH)),
    );
    // The first round races to create the passenger's row, and the second for its lock.
    for (const stop of [0, 1]) {
      const answers = await Promise.all(
        runIds.map((runId, n) =>
          shop.buy(runId, stop, stop + 1, { ...holder('racer'), copy: n % 2 }),
        ),
      );
      expect(codesOf(answers).sort()).toEqual([201, ...Array(7).fill('journey-conflict')]);
    }
  });
});

describe("a customer's limits", () => {
  let runId: string;
  beforeAll(async () => (runId = await shop.line('U1', 2, COACH)));

  it('allows one unpaid order, also when several arrive at once', async () => {
    const answers = await Promise.all(
      [0, 1, 0, 1].map((copy) => shop.buy(runId, 0, 1, { customer: 'eager', copy })),
    );
    expect(codesOf(answers).sort()).toEqual([201, 'unpaid-limit', 'unpaid-limit', 'unpaid-limit']);
    await shop.pay(answers.find(({ status }) => status === 201)!.body);
    expect((await shop.buy(runId, 0, 1, { customer: 'eager' })).status).toBe(201);
  });

  it("gives each of an agency's customers their own, and keeps their orders apart", async () => {
    const agency = (name: string, client: string, scopes = ['agency']) => ({
      customer: name,
      scopes,
      headers: { 'on-behalf-of': client },
    });
    const answers = [
      await shop.buy(runId, 0, 1, agency('tours', 'one')),
      await shop.buy(runId, 0, 1, agency('tours', 'two')),
      await shop.buy(runId, 0, 1, agency('tours', 'one')),
      await shop.buy(runId, 0, 1, agency('tours', 'three', [])),
    ];
    expect(codesOf(answers)).toEqual([201, 201, 'unpaid-limit', 'forbidden']);
    const callers = [
      agency('tours', 'one'),
      agency('rival', 'one'),
      { customer: 'one' },
      { customer: 'tours>one' },
    ];
    const reads = callers.map((caller) =>
      stack.order.get(`/v1/orders/${answers[0]!.body.id}`, caller),
    );
    expect(codesOf(await Promise.all(reads))).toEqual([
      200,
      'not-found',
      'not-found',
      'unauthenticated',
    ]);
  });

  it('closes ordering after three cancellations, until the next day', async () => {
    for (let count = 0; count < 3; count++)
      await shop.cancel(await shop.order(runId, 0, 1, { customer: 'fickle' }));
    expect((await shop.buy(runId, 0, 1, { customer: 'fickle' })).body.code).toBe(
      'cancellation-limit',
    );
    await stack.advanceClock(Date.parse('2030-03-02T00:00:00+08:00') - stack.now());
    expect((await shop.buy(runId, 0, 1, { customer: 'fickle' })).status).toBe(201);
  });
});

describe('the sale of a stop', () => {
  it("opens at its station's release time", async () => {
    const runId = await shop.publish('Late', lineOf('Late', 3, [COACH]), '2030-03-16');
    const saleOpensAt = '2030-03-02T15:30:00+08:00';
    expect((await shop.buy(runId, 0, 2)).body).toMatchObject({ code: 'not-on-sale', saleOpensAt });
    expect((await shop.buy(runId, 1, 2)).status).toBe(201);
  });

  it('closes before the train leaves that stop, and no hold outlasts the departure', async () => {
    const runId = await shop.publish('Soon', lineOf('Soon', 4, [COACH]), '2030-03-02');
    await stack.advanceClock(Date.parse('2030-03-02T08:06:00+08:00') - stack.now());
    expect(codesOf([await shop.buy(runId, 0, 3), await shop.buy(runId, 1, 3)])).toEqual([
      'not-on-sale',
      'not-on-sale',
    ]);
    expect((await shop.order(runId, 2, 3)).expiresAt).toBe('2030-03-02T08:20:00+08:00');
  });
});
