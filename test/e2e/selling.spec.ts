import { lineOf, openShop, rider, row, type Shop, type TestStack, TRAVEL_DATE } from '../support';

let stack: TestStack;
let shop: Shop;

beforeAll(async () => {
  shop = await openShop();
  stack = shop.stack;
});

afterAll(async () => expect(await shop.audit()).toEqual([]));

describe('G35', () => {
  const G35 = {
    timeZone: 'Asia/Shanghai',
    currency: 'CNY',
    calendar: { from: '2030-01-01', to: '2030-12-31' },
    stops: [
      { station: '北京南', departure: '09:56' },
      { station: '济南西', arrival: '11:19', departure: '11:21' },
      { station: '南京南', arrival: '13:20', departure: '13:22' },
      { station: '杭州东', arrival: '14:26', departure: '14:28' },
      { station: '宁波', arrival: '15:14' },
    ],
    coaches: [
      { number: '1', class: 'first', rows: 7, letters: 'AC DF' },
      { number: '2', class: 'second', rows: 18, letters: 'ABC DF' },
    ],
    fares: [{ fromStop: 0, toStop: 2, class: 'second', amount: 53300 }],
    tariff: { rate: 200 },
  };

  it.each([
    ['北京南', '南京南', '2030-03-06', ['2-3', '2-4', '3-4']],
    ['济南西', '杭州东', '2030-03-07', ['0-1', '3-4']],
  ])('lowers exactly the pairs that %s to %s overlaps', async (from, to, date, untouched) => {
    await shop.publish('G35', G35);
    const [{ runId, ...stretch }] = await shop.search(from, to, date);
    await shop.order(runId, stretch.from.stop, stretch.to.stop);

    const pairs = Object.entries(await shop.pairs(runId));
    expect(pairs).toHaveLength(10);
    expect(pairs).toEqual(pairs.map(([pair]) => [pair, untouched.includes(pair) ? 90 : 89]));
    expect(new Set(Object.values(await shop.pairs(runId, 'first')))).toEqual(new Set([28]));
  });

  it('shows the train, the order and the seat map alike', async () => {
    const runId = await shop.publish('G35', G35);
    const passenger = { name: 'Test Rider', documentId: 'P0000001', class: 'second' };
    const order = await shop.order(runId, 0, 2, { riders: [passenger] });
    const price = { amount: 53300, currency: 'CNY' };
    const from = { stop: 0, station: '北京南', time: `${TRAVEL_DATE}T09:56:00+08:00` };
    const to = { stop: 2, station: '南京南', time: `${TRAVEL_DATE}T13:20:00+08:00` };

    expect(await shop.search('北京南', '南京南')).toMatchObject([
      {
        runId,
        train: 'G35',
        from,
        to,
        classes: [{ available: 28 }, { class: 'second', available: 89, price }],
      },
    ]);
    expect(order).toMatchObject({
      status: 'pending',
      total: price,
      tickets: [
        {
          status: 'held',
          runId,
          fromStop: 0,
          toStop: 2,
          coach: '2',
          price,
          train: 'G35',
          from,
          to,
        },
      ],
    });
    expect(order.tickets[0].passenger).toEqual({
      name: 'Test Rider',
      documentId: '******01',
      type: 'adult',
    });
    expect(await shop.reload(order)).toEqual(order);
    const map = await stack.ticket.get(`/v1/runs/${runId}/seats?fromStop=1&toStop=4`);
    expect(map.body.seats.filter((seat: any) => !seat.available)).toMatchObject([
      { coach: '2', seat: order.tickets[0].seat },
    ]);
  });
});

describe('stretches', () => {
  it('frees only the legs of the order that is cancelled', async () => {
    const runId = await shop.line('S1', 5, row('A'));
    await shop.order(runId, 0, 1);
    await shop.cancel(await shop.order(runId, 1, 2));

    expect(await shop.pairs(runId)).toMatchObject({ '0-4': 0, '0-1': 0, '1-4': 1 });
    expect((await shop.buy(runId, 0, 4)).body.code).toBe('sold-out');
    expect((await shop.buy(runId, 1, 4)).status).toBe(201);
  });

  it('packs short journeys together, so that the other half sells for the whole way', async () => {
    const runId = await shop.line('S2', 5, { ...row('ABC DF'), rows: 8 });
    const buyTwenty = (from: number, to: number) =>
      Promise.all(Array.from({ length: 20 }, () => shop.order(runId, from, to)));
    await buyTwenty(0, 1);
    await buyTwenty(1, 2);

    expect((await shop.pairs(runId))['0-4']).toBe(20);
    await buyTwenty(0, 4);
    expect((await shop.buy(runId, 0, 4)).body.code).toBe('sold-out');
  });

  it('sells the last legs of a 128-stop run', async () => {
    const runId = await shop.line('S3', 128, row('A'));
    await shop.order(runId, 126, 127);
    expect(await shop.pairs(runId)).toMatchObject({ '0-126': 1, '0-127': 0, '126-127': 0 });
  });

  it("sells a loop by stop, and boards yesterday's run after midnight", async () => {
    const stops = [
      { station: 'Ring', departure: '23:00' },
      { station: 'Far', arrival: '25:00', departure: '25:10' },
      { station: 'Ring', arrival: '27:00' },
    ];
    const runId = await shop.publish('S4', { ...lineOf('S4', 3, [row('A')]), stops });
    const [back] = await shop.search('Far', 'Ring', '2030-03-06');
    expect(back).toMatchObject({
      runId,
      from: { stop: 1, time: '2030-03-06T01:10:00+08:00' },
      to: { stop: 2 },
    });
    await shop.order(runId, 1, 2);
    expect(await shop.pairs(runId)).toEqual({ '0-1': 1, '0-2': 0, '1-2': 0 });
  });
});

describe('parties', () => {
  it('gives a mixed party all its seats or none', async () => {
    const runId = await shop.line('P1', 2, row('A', 'first'), row('ABC', 'second', '2'));
    const refused = await shop.buy(runId, 0, 1, { riders: ['second', 'first', 'first'] });
    expect([refused.status, refused.body.code]).toEqual([409, 'sold-out']);
    expect([await shop.pairs(runId), await shop.pairs(runId, 'first')]).toEqual([
      { '0-1': 3 },
      { '0-1': 1 },
    ]);

    const order = await shop.order(runId, 0, 1, { riders: ['second', 'first', 'second'] });
    expect(order.tickets.map((ticket: any) => ticket.class)).toEqual(['second', 'first', 'second']);
    expect(order.total.amount).toBe(3000);
  });

  it('seats nine in two rows of one coach', async () => {
    const coaches = ['1', '2'].map((number) => ({ ...row('ABC DF', 'second', number), rows: 6 }));
    const runId = await shop.line('P2', 2, ...coaches);
    const { tickets } = await shop.order(runId, 0, 1, { riders: Array(9).fill('second') });
    expect(
      new Set(tickets.map((ticket: any) => `${ticket.coach}-${parseInt(ticket.seat)}`)).size,
    ).toBe(2);
  });
});

describe('the sale window', () => {
  beforeAll(() => shop.line('W1', 2, row('A')));
  const trainOn = async (date: string) => (await shop.search('W1-0', 'W1-1', date))[0];

  it('counts the day of travel among its 15 days', async () => {
    expect((await shop.buy((await trainOn('2030-03-15')).runId, 0, 1)).status).toBe(201);

    const later = await trainOn('2030-03-16');
    expect(later).toMatchObject({ onSale: false, saleOpensAt: '2030-03-02T00:00:00+08:00' });
    expect((await shop.buy(later.runId, 0, 1)).body.code).toBe('not-on-sale');
  });

  it('neither lists nor sells a train that has left', async () => {
    expect(await trainOn('2030-03-01')).toBeUndefined();
    const departed = (await trainOn('2030-03-02')).runId.replace('20300302', '20300301');
    expect((await shop.buy(departed, 0, 1)).body.code).toBe('not-on-sale');
  });

  it('stores nothing for a run that has only been looked at', async () => {
    const { runId } = await trainOn('2030-03-10');
    expect(await stack.sql('SELECT * FROM railseat_ticket.runs WHERE id = ?', [runId])).toEqual([]);
    expect(await stack.redis.memory('USAGE', `railseat:{${runId}}:seats`)).toBeLessThan(1000);
  });
});

describe('idempotency', () => {
  it('answers a repeat with the same order, even when it took the last seat', async () => {
    const runId = await shop.line('I1', 2, row('A'));
    const call = { customer: 'repeater', key: 'once', riders: [rider()] };
    const first = await shop.buy(runId, 0, 1, call);
    const again = await shop.buy(runId, 0, 1, call);

    expect(first.headers['idempotent-replayed']).toBeUndefined();
    expect(again).toMatchObject({
      status: 201,
      body: first.body,
      headers: { 'idempotent-replayed': 'true' },
    });
    expect((await shop.buy(runId, 0, 1, { ...call, riders: [rider()] })).status).toBe(422);
    expect((await shop.buy(runId, 0, 1, { key: 'once' })).body.code).toBe('sold-out');
  });

  it('does not use a key up on a refusal', async () => {
    const runId = await shop.line('I2', 2, row('A'));
    const rival = await shop.order(runId, 0, 1);
    const call = { customer: 'patient', key: 'later' };
    expect((await shop.buy(runId, 0, 1, call)).status).toBe(409);
    await shop.cancel(rival);
    expect((await shop.buy(runId, 0, 1, call)).status).toBe(201);
  });
});

it("pages through a customer's own orders, newest first", async () => {
  const runId = await shop.line('L1', 2, row('ABC DF'));
  const ids: string[] = [];
  for (let count = 0; count < 3; count++) {
    const order = await shop.order(runId, 0, 1, { customer: 'lister' });
    await shop.pay(order);
    ids.unshift(order.id);
  }
  await shop.order(runId, 0, 1, { customer: 'Lister' });
  const page = async (query: object) =>
    (await stack.order.get('/v1/orders', { customer: 'lister', query: { limit: 2, ...query } }))
      .body;

  const first = await page({});
  const second = await page({ cursor: first.nextCursor });
  expect([...first.orders, ...second.orders].map((order) => order.id)).toEqual(ids);
  expect(second.nextCursor).toBeNull();
});
