import { eventually, lineOf, openShop, rider, row, type Shop, type TestStack } from '../support';
import { received } from '../support/received';

let stack: TestStack;
let shop: Shop;

beforeAll(async () => {
  shop = await openShop();
  stack = shop.stack;
});

afterAll(async () => expect(await shop.audit()).toEqual([]));

/** A 3-stop run whose seats are all sold, one order each. */
async function soldOut(number: string, letters = 'A') {
  const runId = await shop.line(number, 3, row(letters));
  const orders = await Promise.all(Array.from(letters, () => shop.order(runId, 0, 2)));
  return { runId, orders };
}

const join = async (...wish: Parameters<Shop['wait']>) => (await shop.wait(...wish)).body;
const statesOf = (...entries: any[]) =>
  Promise.all(
    entries.map((entry) => shop.entry(entry).then(({ status, position }) => position ?? status)),
  );

it('serves the earliest entry that the seats satisfy, whole, before open sale', async () => {
  const { runId, orders } = await soldOut('Q1', 'AB');
  const pair = await join(runId, 0, 2, { riders: ['second', 'second'] });
  const [first, second] = [await join(runId, 0, 2), await join(runId, 0, 2)];
  expect(await statesOf(pair, first, second)).toEqual([1, 2, 3]);

  const [, ...rivals] = await Promise.all([
    shop.cancel(orders[0]),
    ...Array.from({ length: 30 }, () => shop.buy(runId, 0, 1)),
  ]);
  expect(new Set(rivals.map(({ body }) => body.code))).toEqual(new Set(['sold-out']));
  expect(await statesOf(pair, first, second)).toEqual([1, 'fulfilled', 2]);

  const order = await shop.reload({ id: (await shop.entry(first)).orderId });
  expect(order).toMatchObject({
    status: 'pending',
    tickets: [{ seat: orders[0].tickets[0].seat, passenger: { name: 'Test Rider' } }],
  });
  expect(await shop.eventsOf(order)).toEqual(['order.created', 'waitlist.fulfilled']);
  await shop.refund((await shop.pay(order)).body);
  expect(await statesOf(pair, second)).toEqual([1, 'fulfilled']);
});

it('fulfils one of several choices, once, and makes the order unasked', async () => {
  const [one, other] = [await soldOut('Q2'), await soldOut('Q3')];
  const entry = await join(one.runId, 0, 2, {
    fields: { alternatives: [{ runId: other.runId, toStop: 1 }] },
  });
  await shop.cancel(other.orders[0]);
  await shop.cancel(one.orders[0]);

  await eventually(async () => (await shop.eventsOf(entry)).includes('waitlist.fulfilled'));
  expect((await shop.reload(entry)).tickets).toMatchObject([{ runId: other.runId, toStop: 1 }]);
  expect((await shop.pairs(one.runId))['0-2']).toBe(1);
});

it('serves entries from the seats that a new timetable adds', async () => {
  const { runId } = await soldOut('Q4');
  const entries = await Promise.all(Array.from({ length: 30 }, () => join(runId, 0, 2)));
  await shop.publish(
    'Q4',
    lineOf('Q4', 3, [row('A'), { ...row('ABC DF', 'second', '2'), rows: 5 }]),
  );
  expect((await shop.buy(runId, 0, 2)).body.code).toBe('sold-out');
  const served = (await statesOf(...entries)).map((state) => state === 'fulfilled');
  expect(served).toEqual(entries.map(({ position }) => position <= 25));
});

it('sells from a run without reading its queues, once they are served under the timetable', async () => {
  const runId = await shop.line('Q10', 3, row('A'));
  await shop.order(runId, 0, 1);
  const entry = await join(runId, 0, 2);
  await eventually(async () => {
    let order: any;
    const { mysql } = await received(stack, async () => (order = await shop.order(runId, 1, 2)));
    await shop.cancel(order);
    expect(mysql.filter((statement) => statement.includes('waitlist_queues'))).toEqual([]);
  });
  expect(await statesOf(entry)).toEqual([1]);
});

it('passes over one who has withdrawn, or has since bought another ticket for the time', async () => {
  const { runId, orders } = await soldOut('Q5');
  const riders = [rider()];
  const [gone, busy, patient] = [
    await join(runId, 0, 2),
    await join(runId, 0, 2, { riders }),
    await join(runId, 0, 2),
  ];
  expect(
    (await stack.order.delete(`/v1/waitlist/${gone.id}`, { customer: 'stranger' })).status,
  ).toBe(404);
  await stack.order.delete(`/v1/waitlist/${gone.id}`, shop.ownerOf(gone));
  await shop.order(await shop.line('Q6', 3, row('A')), 0, 1, { riders });

  await shop.cancel(orders[0]);
  expect(await statesOf(gone, busy, patient)).toEqual(['withdrawn', 'failed', 'fulfilled']);
});

it('takes a key once, and refuses what makes no sense', async () => {
  const { runId } = await soldOut('Q7');
  const call = { customer: 'waiter', key: 'once', riders: [rider()] };
  const [first, again] = [await shop.wait(runId, 0, 2, call), await shop.wait(runId, 0, 2, call)];
  expect(again).toMatchObject({
    status: 201,
    body: first.body,
    headers: { 'idempotent-replayed': 'true' },
  });

  const refusals = [
    await join(runId, 0, 1, call),
    await join(await shop.line('Q8', 3, row('A')), 0, 2),
    await join(runId, 0, 2, { fields: { deadline: '2030-03-01T11:00:00+08:00' } }),
    await join(runId, 0, 2, { fields: { alternatives: [{ runId: '车' }] } }),
  ];
  expect(refusals).toMatchObject([
    { code: 'idempotency-key-reused' },
    { code: 'seats-available' },
    { errors: [{ pointer: '/deadline' }] },
    { code: 'not-found', errors: [{ pointer: '/alternatives/0' }] },
  ]);
  const more = await Promise.all(
    Array.from({ length: 7 }, () => join(runId, 0, 2, { customer: 'waiter' })),
  );
  expect(more.filter(({ code }) => code === 'waitlist-limit')).toHaveLength(2);
  expect((await stack.order.get('/v1/waitlist', { customer: 'waiter' })).body.entries).toHaveLength(
    6,
  );
});

it('ends an entry at its deadline, and gives an expired hold to the next', async () => {
  const { runId } = await soldOut('Q9');
  const deadline = new Date(stack.now() + 600_000).toISOString();
  const [hasty, patient] = [
    await join(runId, 0, 2, { fields: { deadline } }),
    await join(runId, 0, 2),
  ];
  expect(patient.deadline).toBe('2030-03-05T07:55:00+08:00');
  await stack.advanceClock(21 * 60_000);
  await eventually(async () =>
    expect(await statesOf(hasty, patient)).toEqual(['expired', 'fulfilled']),
  );
});

it('serves an entry when sale opens again, after later times have put the opening back', async () => {
  const leavingAt = (departure: string) => ({
    ...lineOf('Q11', 2, [row('A')]),
    stops: [
      { station: 'Q11-0', km: 0, departure },
      { station: 'Q11-1', km: 10, arrival: '25:00' },
    ],
  });
  const runId = await shop.publish('Q11', leavingAt('23:50'), '2030-03-15');
  const order = await shop.order(runId, 0, 1);
  const entry = await join(runId, 0, 1);
  await shop.publish('Q11', leavingAt('24:10'));
  await shop.cancel(order);
  expect(await statesOf(entry)).toEqual([1]);

  const { saleOpensAt } = (await shop.buy(runId, 0, 1)).body;
  await stack.advanceClock(Date.parse(saleOpensAt) - 5000 - stack.now());
  await eventually(async () => expect(await statesOf(entry)).toEqual(['fulfilled']));
});
