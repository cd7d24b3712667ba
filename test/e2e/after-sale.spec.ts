import { eventually, lineOf, openShop, rider, row, type Shop, type TestStack } from '../support';

let stack: TestStack;
let shop: Shop;

beforeAll(async () => {
  shop = await openShop();
  stack = shop.stack;
});

afterAll(async () => expect(await shop.audit()).toEqual([]));

const DRY_RUN = { query: { dryRun: true }, key: undefined };
const yuan = (amount: number) => ({ amount: amount * 100, currency: 'CNY' });
const statusesOf = (order: any) => order.tickets.map((ticket: any) => ticket.status);

/** A train at 100 yuan a leg, and its run on a day of March. The clock is at noon on the 1st. */
async function trainOf(number: string, letters = 'ABC') {
  await shop.publish(number, {
    ...lineOf(number, 4, [row(letters)]),
    tariff: { rate: 1000 },
  } as any);
  return async (day: number) =>
    (await shop.search(`${number}-0`, `${number}-1`, `2030-03-${`${day}`.padStart(2, '0')}`))[0]
      .runId as string;
}

describe('a refund', () => {
  it('is quoted first, at the fee for the time that is left', async () => {
    const runOn = await trainOf('F1');
    for (const [day, fee] of [
      [10, 0],
      [9, 5],
      [3, 10],
      [2, 20],
    ] as const) {
      const order = await shop.paidOrder(await runOn(day), 0, 1);
      const sums = { fee: yuan(fee), amount: yuan(100 - fee) };
      expect(await shop.refund(order, {}, DRY_RUN)).toMatchObject({
        status: 200,
        body: { ...sums, order },
      });
      expect(await shop.refund(order)).toMatchObject({
        status: 201,
        body: {
          ...sums,
          order: { status: 'refunded', refunds: [{ amount: sums.amount, reason: 'refund' }] },
        },
      });
    }
  });

  it('takes back some tickets, once, and puts their seats on sale', async () => {
    const runId = await (await trainOf('F2'))(10);
    const order = await shop.paidOrder(runId, 0, 3, { riders: ['second', 'second', 'second'] });
    const some = (...positions: number[]) => ({
      ticketIds: positions.map((at) => order.tickets[at].id),
    });

    const answers = await Promise.all(
      [1, 2, 3].map(() => shop.refund(order, some(0, 2), { key: 'once' })),
    );
    expect(answers.map(({ status, body }) => [status, body.amount])).toEqual(
      Array(3).fill([201, yuan(600)]),
    );
    expect(answers.filter(({ headers }) => headers['idempotent-replayed'])).toHaveLength(2);
    expect((await shop.refund(order, some(1), { key: 'once' })).status).toBe(422);
    expect((await shop.refund(order, some(1, 2))).body.code).toBe('ticket-not-issued');
    expect((await shop.refund(order, { ticketIds: ['nope'] })).body.errors).toMatchObject([
      { pointer: '/ticketIds/0' },
    ]);
    expect((await shop.refund(order, some(1), { customer: 'stranger' })).status).toBe(404);

    const after = await shop.reload(order);
    expect([after.status, statusesOf(after), after.refunds.length]).toEqual([
      'paid',
      ['refunded', 'issued', 'refunded'],
      1,
    ]);
    expect((await shop.pairs(runId))['0-3']).toBe(2);
    expect((await shop.eventsOf(order)).slice(2)).toEqual(['order.changed', 'refund.requested']);
  });

  it('is not for an unpaid order', async () => {
    const order = await shop.order(await (await trainOf('F3'))(10), 0, 1);
    expect((await shop.refund(order)).body.code).toBe('ticket-not-issued');
  });
});

describe('a change', () => {
  it('charges by the new date and the time that is left, on the lower fare', async () => {
    const [oldOn, newOn] = [await trainOf('H1'), await trainOf('H2')];
    const cases = [
      [4, 9, 0],
      [3, 9, 5],
      [2, 9, 15],
      [2, 2, 0],
      [3, 2, 0],
    ] as const;
    for (const [from, to, fee] of cases) {
      const order = await shop.paidOrder(await oldOn(from), 0, 1);
      const quote = await shop.change(
        order,
        { runId: await newOn(to), fromStop: 0, toStop: 3 },
        DRY_RUN,
      );
      expect(quote).toMatchObject({
        status: 200,
        body: { fee: yuan(fee), amountDue: yuan(200 + fee), order },
      });
    }
    expect((await shop.pairs(await newOn(9)))['0-3']).toBe(3);
  });

  it('to a cheaper ticket is done at once, returns the difference, and is the only one', async () => {
    const [from, to] = [await (await trainOf('H3'))(10), await (await trainOf('H4'))(10)];
    const order = await shop.paidOrder(from, 0, 3);
    const wanted = { runId: to, fromStop: 0, toStop: 1 };
    const { status, body } = await shop.change(order, wanted, { key: 'once' });

    expect(status).toBe(201);
    expect(body).toMatchObject({
      status: 'completed',
      amountDue: yuan(0),
      amountReturned: yuan(200),
    });
    expect(body.order).toMatchObject({
      status: 'paid',
      tickets: [{ status: 'changed' }, { status: 'issued', runId: to }],
      refunds: [{ amount: yuan(200), reason: 'change' }],
    });
    expect([(await shop.pairs(from))['0-3'], (await shop.pairs(to))['0-3']]).toEqual([3, 2]);
    expect(await shop.change(order, wanted, { key: 'once' })).toMatchObject({
      body: { changeId: body.changeId },
      headers: { 'idempotent-replayed': 'true' },
    });
    for (const { id } of body.order.tickets) {
      expect((await shop.change(order, { ...wanted, ticketIds: [id] })).body.code).toBe(
        'already-changed',
      );
    }
  });

  it('to a dearer ticket keeps the old seat until it is paid, and is refunded from both payments', async () => {
    const [from, to] = [await (await trainOf('H5'))(10), await (await trainOf('H6'))(10)];
    const order = await shop.paidOrder(from, 0, 1);
    const { body: change } = await shop.change(order, { runId: to, fromStop: 0, toStop: 3 });
    const { changeId, amountDue } = change;
    expect([change.status, amountDue, statusesOf(change.order)]).toEqual([
      'pending',
      yuan(200),
      ['issued', 'held'],
    ]);
    expect([(await shop.pairs(from))['0-1'], (await shop.pairs(to))['0-1']]).toEqual([2, 2]);
    expect((await shop.refund(order)).body.code).toBe('change-pending');
    expect((await shop.pay(order, { changeId })).body.code).toBe('amount-mismatch');

    expect(statusesOf((await shop.pay(order, { changeId, amount: amountDue })).body)).toEqual([
      'changed',
      'issued',
    ]);
    expect((await shop.pairs(from))['0-1']).toBe(3);
    const { body } = await shop.refund(order, { ticketIds: change.newTicketIds });
    expect(body.order).toMatchObject({
      status: 'refunded',
      refunds: [{ reason: 'amount-mismatch' }, { amount: yuan(200) }, { amount: yuan(100) }],
    });
  });

  it('leaves the old ticket when it is sold out, clashes, or is given up', async () => {
    const [from, to] = [await (await trainOf('H7'))(10), await (await trainOf('H8', 'A'))(10)];
    const riders = [rider()];
    const order = await shop.paidOrder(from, 0, 1, { riders });
    await shop.order(from, 2, 3, { riders });
    expect((await shop.change(order, { runId: to, fromStop: 0, toStop: 3 })).body.code).toBe(
      'journey-conflict',
    );
    expect(
      (await shop.change(order, { runId: to, fromStop: 0, toStop: 1, class: 'x' })).body.errors,
    ).toMatchObject([{ pointer: '/class' }]);

    const { changeId, amountDue } = (
      await shop.change(order, { runId: to, fromStop: 0, toStop: 2 })
    ).body;
    const { body } = await stack.order.post(
      `/v1/orders/${order.id}/changes/${changeId}/cancel`,
      undefined,
      shop.ownerOf(order),
    );
    expect([body.status, statusesOf(body.order)]).toEqual(['cancelled', ['issued', 'void']]);
    expect((await shop.pay(order, { changeId, amount: amountDue })).body.code).toBe('order-closed');

    await shop.order(to, 0, 3);
    expect((await shop.change(order, { runId: to, fromStop: 0, toStop: 2 })).body.code).toBe(
      'sold-out',
    );
  });

  it('and a refund of the same ticket, sent at once, do not both succeed', async () => {
    const runOn = await trainOf('H9', 'ABCDEFGHJK');
    const [from, runId] = [await runOn(10), await runOn(11)];
    const race = async () => {
      const order = await shop.paidOrder(from, 0, 2);
      const answers = await Promise.all([
        shop.change(order, { runId, fromStop: 0, toStop: 1 }),
        shop.refund(order),
      ]);
      expect(answers.map(({ status }) => status).sort()).toEqual([201, 409]);
    };
    await Promise.all(Array.from({ length: 10 }, race));
  });
});

it('tells an order of new times on the run that it has changed to', async () => {
  const runOn = await trainOf('T1');
  const order = await shop.paidOrder(await runOn(10), 0, 1);
  await shop.change(order, { runId: await runOn(11), fromStop: 0, toStop: 1 });
  const train = { ...lineOf('T1', 4, [row('ABC')]), tariff: { rate: 1000 } };
  train.stops[0]!.departure = '07:55';
  await shop.publish('T1', train);
  await eventually(async () => expect(await shop.eventsOf(order)).toContain('order.disrupted'));
});

it('pays for a refund and records a change that order failed to commit', async () => {
  const runOn = await trainOf('X1');
  const [refunding, changing] = [
    await shop.paidOrder(await runOn(10), 0, 1),
    await shop.paidOrder(await runOn(10), 0, 2),
  ];
  await stack.sql(`CREATE TRIGGER railseat_order.failing BEFORE INSERT ON railseat_order.outbox
    FOR EACH ROW SIGNAL SQLSTATE 'HY000' SET MYSQL_ERRNO = 1205`);
  expect((await shop.refund(refunding)).status).toBe(503);
  expect(
    (await shop.change(changing, { runId: await runOn(11), fromStop: 0, toStop: 1 })).status,
  ).toBe(503);
  await stack.sql('DROP TRIGGER railseat_order.failing');

  await eventually(async () => {
    expect(await shop.reload(refunding)).toMatchObject({
      status: 'refunded',
      refunds: [{ amount: yuan(100) }],
    });
    expect(await shop.reload(changing)).toMatchObject({
      changes: [{ status: 'completed' }],
      refunds: [{ amount: yuan(100) }],
    });
  });
});

it('neither refunds nor changes once the train has left', async () => {
  const runOn = await trainOf('X2');
  const order = await shop.paidOrder(await runOn(2), 0, 1);
  await stack.advanceClock(Date.parse('2030-03-02T08:00:00+08:00') - stack.now());
  const answers = [
    await shop.refund(order),
    await shop.change(order, { runId: await runOn(3), fromStop: 0, toStop: 1 }),
  ];
  expect(answers.map(({ body }) => body.code)).toEqual(['too-late', 'too-late']);
});
