import { randomUUID } from 'node:crypto';
import { parse } from 'papaparse';
import {
  ADMIN,
  eventually,
  lineOf,
  rider,
  row,
  Shop,
  SHOP_CLOCK,
  startStack,
  type TestStack,
  TRAVEL_DATE,
} from '../support';

let stack: TestStack;
let shop: Shop;

beforeAll(async () => {
  stack = await startStack({
    clock: SHOP_CLOCK,
    copies: { relay: 0, ticket: 2 },
    servers: ['mysql', 'redis'],
  });
  shop = new Shop(stack);
});

const admin = async (path: string, query = {}) =>
  (await stack.ticket.get(`/v1/admin/${path}`, { ...ADMIN, query })).body;
const codeOf = async (...purchase: Parameters<Shop['buy']>) =>
  (await shop.buy(...purchase)).body.code ?? 'sold';
const seatsOf = (order: any) => order.tickets.map(({ coach, seat }: any) => `${coach}/${seat}`);
const on = (coach: string, ...seats: string[]) => ({
  riders: seats.map((seat) => ({ ...rider(), wish: { coach, seat, required: true } })),
});
const pairsAre = (runId: string, expected: object) =>
  eventually(async () => expect(await shop.pairs(runId)).toMatchObject(expected));

async function consist(name: string, ...coaches: object[]) {
  expect((await stack.ticket.put(`/v1/admin/consists/${name}`, { coaches }, ADMIN)).status).toBe(
    200,
  );
  return name;
}

async function inventoryEvents(runId: string) {
  const query = 'SELECT type FROM railseat_ticket.outbox WHERE event_key = ? ORDER BY seq';
  return (await stack.sql(query, [runId])).map((event: any) => event.type);
}

/** The train with one more stop, which gives its runs other ids. */
const extended = (number: string, stopCount: number, ...coaches: object[]) =>
  shop.publish(number, lineOf(number, stopCount + 1, coaches));

describe('blocks', () => {
  it('keep seats off sale for a stretch, and go to the waitlist when lifted', async () => {
    const runId = await shop.line('B1', 4, row('AB'));
    await shop.act('block', { runId, coach: '1', fromStation: 'B1-1', toStop: 3 });
    await shop.act('unblock', { runId, coach: '1', seats: ['1A'], fromStop: 2 });
    await pairsAre(runId, { '0-1': 2, '0-2': 0, '1-2': 0, '2-3': 1 });
    const map = await stack.ticket.get(`/v1/runs/${runId}/seats`, {
      query: { fromStop: 2, toStop: 3 },
    });
    expect(map.body.seats.map((seat: any) => seat.available)).toEqual([true, false]);
    expect(await codeOf(runId, 0, 2)).toBe('sold-out');
    const [paid, held] = [
      await shop.paidOrder(runId, 0, 1, on('1', '1A')),
      await shop.order(runId, 2, 3),
    ];

    expect((await admin(`runs/${runId}/occupancy`)).seats.map((seat: any) => seat.taken)).toEqual([
      [
        { fromStop: 0, toStop: 1, state: 'sold', orderId: paid.id },
        { fromStop: 1, toStop: 2, state: 'blocked' },
        { fromStop: 2, toStop: 3, state: 'held', orderId: held.id },
      ],
      [{ fromStop: 1, toStop: 3, state: 'blocked' }],
    ]);
    expect(
      (await admin(`runs/${runId}/load`)).legs.map((leg: any) => leg.classes[0]),
    ).toMatchObject([
      { seats: 2, sold: 1, held: 0, blocked: 0, free: 1 },
      { seats: 2, sold: 0, held: 0, blocked: 2, free: 0 },
      { seats: 2, sold: 0, held: 1, blocked: 1, free: 0 },
    ]);

    const entry = (await shop.wait(runId, 0, 3)).body;
    await shop.act('unblock', { runId, coach: '1' });
    expect((await shop.entry(entry)).status).toBe('fulfilled');
    expect((await admin('runs', { runId })).runs).toMatchObject([{ blocks: [] }]);
  });

  it('refuse sold seats, unless told to keep or move their tickets', async () => {
    const runId = await shop.line('B2', 2, row('ABC'));
    const [kept, moved] = [
      await shop.paidOrder(runId, 0, 1, on('1', '1A')),
      await shop.paidOrder(runId, 0, 1, on('1', '1B')),
    ];
    const block = (seat: string, whenSold?: string) =>
      shop.act('block', { runId, coach: '1', seats: [seat], whenSold });
    expect(await block('1A')).toMatchObject({
      code: 'seats-sold',
      runs: [{ tickets: [{ ticketId: kept.tickets[0].id }] }],
    });
    expect((await block('1A', 'keep')).runs).toMatchObject([{ kept: 1 }]);
    await shop.refund(kept);
    expect((await block('1B', 'move')).runs).toMatchObject([
      { tickets: [{ fate: 'moved', movedTo: { seat: '1C' } }] },
    ]);
    await eventually(async () => expect(seatsOf(await shop.reload(moved))).toEqual(['1/1C']));
    expect(await codeOf(runId, 0, 1)).toBe('sold-out');
    expect((await block('1C', 'move')).code).toBe('unseats-passengers');
  });

  it('cover a range of dates before sale opens, and stay on their seats in a new timetable', async () => {
    await shop.line('B3', 3, row('AB'));
    const range = { train: 'B3', fromDate: '2030-06-01', toDate: '2030-06-15' };
    const { runs } = await shop.act('block', { ...range, coach: '1', seats: ['1B'] });
    expect(runs).toHaveLength(15);
    await extended('B3', 3, row('A', 'second', '0'), row('AB'));
    const [offer, ...others] = await shop.search('B3-0', 'B3-1', '2030-06-15');
    expect([offer, others]).toMatchObject([
      { runId: runs[14].runId, onSale: false, classes: [{ available: 2 }] },
      [],
    ]);
    const { seats } = await admin(`runs/${offer.runId}/occupancy`);
    expect(seats.map(({ taken }: any) => taken.length)).toEqual([0, 0, 1]);
    expect(await shop.search('B3-0', 'B3-1', '2030-06-16')).toMatchObject([
      { classes: [{ available: 3 }] },
    ]);
  });
});

describe('stops of sale', () => {
  it('close a stop or a run at once on every copy, and serve the waitlist on resuming', async () => {
    const runId = await shop.line('S1', 4, row('A'));
    await shop.act('stop-sale', { runId, station: 'S1-1' });
    expect([await codeOf(runId, 0, 1), await codeOf(runId, 1, 2)]).toEqual([
      'not-on-sale',
      'not-on-sale',
    ]);
    await pairsAre(runId, { '0-1': 0, '1-3': 0, '0-2': 1 });
    const order = await shop.order(runId, 0, 2);
    const entry = (await shop.wait(runId, 0, 2)).body;

    for (const copy of [0, 1]) {
      await shop.act('resume-sale', { runId });
      await shop.cancel(await shop.order(runId, 2, 3));
      await shop.act('stop-sale', { runId }, { copy });
      expect(await codeOf(runId, 2, 3)).toBe('not-on-sale');
    }
    await shop.cancel(order);
    expect((await shop.entry(entry)).status).toBe('waiting');
    await shop.act('resume-sale', { runId });
    expect((await shop.entry(entry)).status).toBe('fulfilled');
    expect(await codeOf(runId, 0, 1)).toBe('not-on-sale');
  });

  it('outlast a train that is removed and comes back with other stops', async () => {
    const runId = await shop.line('S2', 3, row('A'));
    await shop.act('stop-sale', { runId, stop: 2 });
    expect((await stack.ticket.delete('/v1/admin/trains/S2', ADMIN)).status).toBe(200);
    expect([await shop.search('S2-0', 'S2-1'), await codeOf(runId, 0, 1)]).toEqual([
      [],
      'not-on-sale',
    ]);
    expect(await extended('S2', 3, row('A'))).toBe(runId);
    expect(await shop.search('S2-0', 'S2-2')).toMatchObject([
      { runId, onSale: false, classes: [{ available: 0 }] },
    ]);
    expect(await codeOf(runId, 0, 1)).toBe('sold');
  });
});

describe('swaps', () => {
  it('keep the seats that exist, move parties together, and outlast a new timetable', async () => {
    const coaches = [row('AB'), row('ABC', 'second', '2'), row('A', 'first', '3')];
    const runId = await shop.line('W1', 3, ...coaches);
    const stays = await shop.paidOrder(runId, 0, 2, on('1', '1B'));
    const party = await shop.paidOrder(runId, 0, 2, on('2', '1A', '1B', '1C'));
    const entry = (await shop.wait(runId, 0, 2, { riders: ['second', 'second'] })).body;
    const name = await consist('wide', row('ABC', 'second', '7'), row('ABC'));

    expect(
      (await shop.act('swap', { runId, consist: name, reason: 'a fault' })).runs,
    ).toMatchObject([{ seats: 6, moved: 3, unseated: 0 }]);
    await eventually(async () =>
      expect(seatsOf(await shop.reload(party))).toEqual(['7/1A', '7/1B', '7/1C']),
    );
    expect(await shop.eventsOf(party)).toEqual(['order.created', 'order.paid', 'order.disrupted']);
    expect(await shop.eventsOf(stays)).toEqual(['order.created', 'order.paid']);
    expect((await shop.entry(entry)).status).toBe('fulfilled');
    expect(await inventoryEvents(runId)).toContain('run.changed');

    expect(await extended('W1', 3, ...coaches)).toBe(runId);
    expect((await stack.ticket.get(`/v1/runs/${runId}`)).body.classes).toEqual([
      { class: 'second', seats: 6 },
    ]);
    await shop.refund(stays);
    expect(await shop.order(runId, 0, 2)).toMatchObject({
      total: stays.total,
      tickets: [{ coach: '1', seat: '1B' }],
    });
    expect((await shop.act('swap', { runId, consist: name })).runs).toMatchObject([
      { changed: false },
    ]);
  });

  it('list those who no longer fit, and refund them only when told to', async () => {
    const runId = await shop.line('W2', 2, row('ABC'));
    const unpaid = await shop.order(runId, 0, 1);
    const [first, second] = [await shop.paidOrder(runId, 0, 1), await shop.paidOrder(runId, 0, 1)];
    const swap = { runId, consist: await consist('single', row('A', 'second', '9')) };
    const runs = [
      {
        tickets: [
          { orderId: first.id, fate: 'moved' },
          { orderId: second.id, fate: 'unseated' },
          { orderId: unpaid.id, fate: 'unseated' },
        ],
      },
    ];
    expect(await shop.act('swap', swap, { query: { dryRun: true } })).toMatchObject({ runs });
    expect(await shop.act('swap', swap)).toMatchObject({ code: 'unseats-passengers', runs });
    expect((await admin(`runs/${runId}/load`)).legs[0].classes).toMatchObject([
      { sold: 2, held: 1 },
    ]);

    expect(await shop.act('swap', { ...swap, refundUnseated: true })).toMatchObject({ runs });
    await eventually(async () =>
      expect(
        await Promise.all([first, second, unpaid].map((order) => shop.reload(order))),
      ).toMatchObject([
        { status: 'paid', tickets: [{ coach: '9' }] },
        { status: 'refunded', refunds: [{ amount: second.total, reason: 'disruption' }] },
        { status: 'cancelled' },
      ]),
    );
  });

  it('lose no ticket to the sales and payments that race with them', async () => {
    const runId = await shop.line('W3', 3, { ...row('ABCD'), rows: 10 });
    const names = [
      await consist('even', { ...row('ABCD', 'second', '2'), rows: 10 }),
      await consist(
        'odd',
        { ...row('AB', 'second', '3'), rows: 10 },
        { ...row('CD', 'second', '2'), rows: 10 },
      ),
    ];
    const buying = Array.from({ length: 10 }, async () => {
      for (let turn = 0; turn < 4; turn++)
        expect((await shop.paidOrder(runId, 0, 2)).status).toBe('paid');
    });
    for (const [copy, name] of names.entries())
      await shop.act('swap', { runId, consist: name }, { copy });
    await Promise.all(buying);
    const { seats } = await admin(`runs/${runId}/occupancy`);
    expect(seats.map(({ taken }: any) => taken.length)).toEqual(Array(40).fill(1));
  });
});

it('cancels a run with full refunds, ends its waitlist and its changes, and keeps it cancelled', async () => {
  const [runId, other] = [await shop.line('C1', 3, row('AB')), await shop.line('C2', 4, row('A'))];
  const [paid, unpaid] = [await shop.paidOrder(runId, 0, 2), await shop.order(runId, 0, 2)];
  expect((await shop.change(paid, { runId: other, fromStop: 0, toStop: 3 })).body.status).toBe(
    'pending',
  );
  const lone = (await shop.wait(runId, 0, 2)).body;
  const flexible = (await shop.wait(runId, 0, 2, { fields: { alternatives: [{ runId: other }] } }))
    .body;

  expect((await shop.act('cancel', { runId, reason: 'typhoon' })).runs).toMatchObject([
    { unseated: 2 },
  ]);
  await eventually(async () =>
    expect([await shop.reload(paid), await shop.reload(unpaid)]).toMatchObject([
      { status: 'refunded', refunds: [{ amount: paid.total }], changes: [{ status: 'cancelled' }] },
      { status: 'cancelled' },
    ]),
  );
  expect(await shop.eventsOf(unpaid)).toEqual([
    'order.created',
    'order.disrupted',
    'order.cancelled',
  ]);
  expect([await shop.entry(lone), await shop.entry(flexible)]).toMatchObject([
    { status: 'failed' },
    { status: 'fulfilled' },
  ]);

  await stack.ticket.put('/v1/admin/trains/C1', lineOf('C1', 4, [row('AB')]), ADMIN);
  expect([await shop.search('C1-0', 'C1-1'), await codeOf(runId, 0, 1)]).toEqual([
    [],
    'not-on-sale',
  ]);
  expect((await shop.act('resume-sale', { runId })).code).toBe('run-cancelled');
  expect((await shop.act('cancel', { runId })).runs).toMatchObject([{ changed: false }]);
  expect(
    (await inventoryEvents(runId)).filter((type: string) => type === 'run.cancelled'),
  ).toHaveLength(1);
});

it('records who did what, takes a key once, and names the field that is wrong', async () => {
  const runId = await shop.line('L1', 3, row('AB'));
  const first = await shop.act(
    'stop-sale',
    { runId, reason: 'works' },
    { key: 'once', customer: 'ana' },
  );
  await shop.act('resume-sale', { train: 'L1', fromDate: TRAVEL_DATE }, { customer: 'bo' });
  expect(
    await shop.act('stop-sale', { runId, reason: 'works' }, { key: 'once', customer: 'ana' }),
  ).toEqual(first);
  expect((await shop.act('cancel', { runId }, { key: 'once', customer: 'ana' })).code).toBe(
    'idempotency-key-reused',
  );

  const quota = {
    runId,
    name: 'q',
    class: 'second',
    seats: 1,
    minLegs: 2,
    untilMinutesBeforeDeparture: 60,
  };
  const refusals = await Promise.all([
    shop.act('cancel', {}),
    shop.act('cancel', { runId }, { query: { dryRun: 'yes' } }),
    shop.act('cancel', { train: 'L1', fromDate: TRAVEL_DATE, toDate: '2032-01-01' }),
    shop.act('block', { runId, coach: '2' }),
    shop.act('block', { runId, coach: '1', seats: ['1A', '9Z'] }),
    shop.act('block', { runId, coach: '1', fromStop: 1, toStop: 1 }),
    shop.act('stop-sale', { runId, station: 'elsewhere' }),
    shop.act('swap', { runId, consist: 'none' }),
    shop.act('set-quota', { ...quota, seats: 3 }),
    shop.act('set-quota', { ...quota, until: SHOP_CLOCK }),
  ]);
  expect(refusals.map(({ errors }) => errors[0].pointer.slice(1))).toEqual(
    'runId dryRun toDate coach seats/1 toStop station consist seats until'.split(' '),
  );
  expect((await shop.act('cancel', { train: 'L1', fromDate: '2030-02-01' })).code).toBe('too-late');
  expect((await shop.act('cancel', { runId }, { scopes: [] })).code).toBe('forbidden');
  expect(await codeOf(runId, 0, 1)).toBe('sold');

  const page = await admin('actions', { runId, limit: 1 });
  const rest = await admin('actions', { train: 'L1', cursor: page.nextCursor });
  expect([...page.actions, ...rest.actions]).toMatchObject([
    { kind: 'resume-sale', by: 'bo', changed: true },
    {
      kind: 'stop-sale',
      by: 'ana',
      id: first.id,
      request: { reason: 'works' },
      at: expect.stringMatching(/^2030-03-01T04/),
    },
  ]);
});

it('lists passengers by run and stop, and finds orders by id or document', async () => {
  const runId = await shop.line('M1', 4, row('ABC'));
  const documentId = `E ${randomUUID()}`;
  const traveller = (name: string, seat: string, fields = {}) => ({
    riders: [{ ...on('1', seat).riders[0], name, ...fields }],
  });
  const refunded = await shop.paidOrder(runId, 0, 3, traveller('张三', '1A', { documentId }));
  await shop.refund(refunded);
  const again = await shop.paidOrder(runId, 0, 1, traveller('张三', '1A', { documentId }));
  await shop.order(runId, 1, 2, traveller(' =SUM(A1), "x"', '1B'));
  await shop.order(runId, 2, 3, traveller('Late', '1A'));

  const manifest = async (query: Record<string, any>) =>
    (await stack.order.get(`/v1/admin/runs/${runId}/manifest`, { ...ADMIN, query })).body;
  expect((await manifest({})).tickets).toMatchObject([
    {
      ticketId: again.tickets[0].id,
      name: '张三',
      status: 'issued',
      from: 'M1-0',
      documentId: expect.stringMatching(/^\*+.{4}$/),
    },
    { name: 'Late', status: 'held' },
    { seat: '1B' },
  ]);
  expect(
    parse(await manifest({ stop: 1, format: 'csv' }), { header: true, skipEmptyLines: true }).data,
  ).toMatchObject([
    { name: '张三', atStop: 'alights' },
    { name: `' =SUM(A1), "x"`, atStop: 'boards' },
  ]);
  expect((await manifest({ stop: 4 })).errors).toMatchObject([{ pointer: '/stop' }]);

  const lookUp = async (fields: object) =>
    (
      await stack.order.post(
        '/v1/admin/orders/look-up',
        { documentId: documentId.toLowerCase(), ...fields },
        ADMIN,
      )
    ).body;
  const page = await lookUp({ limit: 1 });
  expect([...page.orders, ...(await lookUp({ cursor: page.nextCursor })).orders]).toMatchObject([
    { id: again.id },
    { id: refunded.id, status: 'refunded', customerId: shop.ownerOf(refunded).customer },
  ]);
  expect((await stack.order.get(`/v1/admin/orders/${again.id}`, ADMIN)).body).toMatchObject(again);
  expect((await stack.order.get(`/v1/admin/orders/${again.id}`, shop.ownerOf(again))).status).toBe(
    403,
  );

  const run = (...args: string[]) => stack.cli(['operator', ...args]);
  const [refused, csv, found, load] = await Promise.all([
    run(
      'block',
      'M1',
      TRAVEL_DATE,
      '2030-03-06',
      '--coach',
      '1',
      '--seats',
      '1A,1C',
      '--to-stop',
      '1',
    ),
    run('manifest', 'M1', TRAVEL_DATE, '--stop', '3'),
    run('look-up', documentId),
    run('load', runId),
  ]);
  expect(refused).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining(`kept: issued ticket ${again.tickets[0].id}`),
  });
  expect(csv.stdout).toMatch(/^\ufeff"coach".*\r\n.*"Late"[^\n]*$/);
  expect(found.stdout).toContain(`${refunded.id}  refunded`);
  expect(load.stdout).toContain('1 sold, 0 held, 0 blocked, 2 free of 3');
  expect((await run('stop-sale', runId, '--stop', '1')).stdout).toBe(`M1 ${TRAVEL_DATE}: changed`);
});

it('keeps a quota for the journeys that qualify, and shares it on time, the waitlist first', async () => {
  const runId = await shop.line('Q1', 4, row('ABCD'));
  const until = new Date(stack.now() + 600_000).toISOString();
  await shop.act('set-quota', {
    runId,
    name: 'long',
    class: 'second',
    seats: 2,
    minLegs: 3,
    until,
  });
  await shop.act('set-quota', {
    runId,
    name: 'local',
    class: 'second',
    seats: 1,
    fromStation: 'Q1-2',
    untilMinutesBeforeDeparture: 60,
  });
  await pairsAre(runId, { '0-1': 2, '0-2': 2, '1-3': 1, '2-3': 2, '0-3': 3 });
  expect(seatsOf(await shop.order(runId, 0, 3))[0]).toMatch(/1[CD]/);
  expect(seatsOf(await shop.order(runId, 2, 3))).toEqual(['1/1B']);
  await shop.order(runId, 0, 2, { riders: ['second', 'second'] });
  const entry = (await shop.wait(runId, 0, 1)).body;
  expect(entry.status).toBe('waiting');

  await stack.advanceClock(601_000);
  await eventually(async () => {
    expect(await codeOf(runId, 0, 1)).toBe('sold-out');
    expect((await shop.entry(entry)).status).toBe('fulfilled');
  });
  expect((await admin('actions', { runId })).actions).toMatchObject([
    { kind: 'end-quota', by: null },
    {},
    {},
  ]);
  expect((await admin('runs', { runId })).runs[0].quotas).toMatchObject([
    { name: 'local', until: '2030-03-05T07:20:00+08:00' },
  ]);
});

it('leaves the audit clean, which finds a ticket that a control should have ended', async () => {
  expect(await shop.audit()).toEqual([]);
  const runIds = [];
  for (const [kind, fields] of Object.entries({
    cancel: {},
    block: { coach: '1', whenSold: 'move', refundUnseated: true },
    swap: { consist: await consist('other', row('A', 'first')), refundUnseated: true },
  })) {
    const runId = await shop.line(`A-${kind}`, 2, row('A'));
    await shop.order(runId, 0, 1);
    await shop.act(kind, { runId, ...fields });
    runIds.push(runId);
  }
  await stack.sql("UPDATE railseat_ticket.holds SET status = 'held' WHERE run_id IN (?)", [runIds]);
  const found = (await shop.audit()).filter(({ kind }) => kind === 'controls');
  expect(found.map(({ subject }) => subject).sort()).toEqual(runIds.sort());
});
