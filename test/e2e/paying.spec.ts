import { eventually, openShop, row, type Shop, type TestStack } from '../support';

const HOLD_MS = 20 * 60_000;

let stack: TestStack;
let shop: Shop;
let runId: string;

beforeAll(async () => {
  shop = await openShop();
  stack = shop.stack;
  runId = await shop.line('M1', 2, { ...row('ABC DF'), rows: 40 });
});

afterAll(async () => expect(await shop.audit()).toEqual([]));

const newOrder = () => shop.order(runId, 0, 1);

it('issues the tickets once, however often the payment is sent', async () => {
  const order = await newOrder();
  const answers = await Promise.all([1, 2, 3].map(() => shop.pay(order, { paymentId: 'thrice' })));

  expect(answers.map((answer) => answer.status)).toEqual([200, 200, 200]);
  expect(answers.filter((answer) => answer.headers['idempotent-replayed'])).toHaveLength(2);
  expect(await shop.reload(order)).toMatchObject({
    status: 'paid',
    tickets: [{ status: 'issued' }],
    payments: [{ paymentId: 'thrice', status: 'accepted', amount: order.total }],
    refunds: [],
  });
  expect(await shop.eventsOf(order)).toEqual(['order.created', 'order.paid']);
});

it.each([
  ['already-paid', 'paid', (order: any) => shop.pay(order), { amount: 1000, currency: 'CNY' }],
  [
    'order-closed',
    'cancelled',
    (order: any) => shop.cancel(order),
    { amount: 1000, currency: 'CNY' },
  ],
  ['amount-mismatch', 'pending', () => undefined, { amount: 999, currency: 'CNY' }],
  ['amount-mismatch', 'pending', () => undefined, { amount: 1000, currency: 'USD' }],
])('refuses a payment as %s, and refunds it once', async (code, status, prepare, amount) => {
  const order = await newOrder();
  await prepare(order);
  const payment = { paymentId: `refused-${order.id}`, amount };

  for (const answer of [await shop.pay(order, payment), await shop.pay(order, payment)]) {
    expect([answer.status, answer.body.code]).toEqual([409, code]);
  }
  expect(await shop.reload(order)).toMatchObject({
    status,
    refunds: [{ ...payment, reason: code }],
  });
  expect((await shop.eventsOf(order)).filter((type) => type === 'refund.requested')).toHaveLength(
    1,
  );
});

it('does not let one payment pay two orders', async () => {
  const [first, second] = [await newOrder(), await newOrder()];
  await shop.pay(first, { paymentId: 'shared' });
  expect((await shop.pay(second, { paymentId: 'shared' })).status).toBe(422);
  expect(await shop.reload(second)).toEqual(second);
});

it('cancels once, and never a paid order', async () => {
  const [unpaid, paid] = [await newOrder(), await newOrder()];
  await shop.pay(paid);
  for (const answer of [await shop.cancel(unpaid), await shop.cancel(unpaid)]) {
    expect(answer).toMatchObject({
      status: 200,
      body: { status: 'cancelled', tickets: [{ status: 'void' }] },
    });
  }
  expect(await shop.eventsOf(unpaid)).toEqual(['order.created', 'order.cancelled']);
  expect((await shop.cancel(paid)).body.code).toBe('already-paid');
});

it('lets one of two payments and a cancellation win, and refunds the payments that lose', async () => {
  const orders = await Promise.all(Array.from({ length: 40 }, newOrder));
  const race = async (order: any, index: number) => {
    const calls = [() => shop.pay(order), () => shop.pay(order)];
    calls.splice(index % 3, 0, () => shop.cancel(order));
    const statuses = (await Promise.all(calls.map((call) => call()))).map(
      (answer) => answer.status,
    );
    const { status, refunds } = await shop.reload(order);

    expect(statuses.toSorted()).toEqual([200, 409, 409]);
    expect([status, refunds.length]).toEqual(
      statuses[index % 3] === 200 ? ['cancelled', 2] : ['paid', 1],
    );
  };
  await Promise.all(orders.map(race));
});

it('finishes a payment and a cancellation that ticket was down for', async () => {
  const [paying, cancelling] = [await newOrder(), await newOrder()];
  await stack.part('ticket').stop();
  for (const answer of [
    await shop.pay(paying),
    await shop.cancel(cancelling),
    await shop.buy(runId, 0, 1),
  ]) {
    expect(answer).toMatchObject({ status: 503, headers: { 'retry-after': '1' } });
  }
  await stack.part('ticket').start();

  await eventually(async () => (await shop.reload(paying)).status === 'paid');
  await eventually(async () => (await shop.reload(cancelling)).status === 'cancelled');
  expect((await shop.reload(paying)).refunds).toEqual([]);
});

it('expires an unpaid order when its time is up, and refunds a late payment', async () => {
  const lastSeat = await shop.line('M2', 2, row('A'));
  const [order, paid] = [await shop.order(lastSeat, 0, 1), await newOrder()];
  await shop.pay(paid);
  expect(Date.parse(order.expiresAt) - Date.parse(order.createdAt) - HOLD_MS).toBeLessThanOrEqual(
    1000,
  );

  await stack.advanceClock(HOLD_MS - 120_000);
  expect((await shop.buy(lastSeat, 0, 1)).body.code).toBe('sold-out');

  await stack.advanceClock(121_000);
  await eventually(async () => (await shop.reload(order)).status === 'expired');
  expect(await shop.pairs(lastSeat)).toEqual({ '0-1': 1 });
  expect((await shop.pay(order)).body.code).toBe('order-closed');
  expect(await shop.eventsOf(order)).toEqual([
    'order.created',
    'order.expired',
    'refund.requested',
  ]);
  expect((await shop.reload(paid)).status).toBe('paid');
});
