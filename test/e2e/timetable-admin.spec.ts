import { Database, openDataSource } from '@railseat/mysql';
import { createConnection } from 'mysql2/promise';
import { ticketSchema } from '../../apps/ticket/src/schema';
import { PastRuns } from '../../apps/ticket/src/timetable/past-runs';
import { TimetableStore } from '../../apps/ticket/src/timetable/timetable-store';
import {
  ADMIN,
  afterFile,
  type Answer,
  eventually,
  PAYMENTS,
  startWithoutKafka,
  type TestStack,
} from '../support';

const DATE = '2027-01-05';
const HEAD = { timeZone: 'Asia/Shanghai', currency: 'CNY' };

let stack: TestStack;
let orders = 0;

beforeAll(async () => {
  stack = await startWithoutKafka({ clock: '2027-01-02T08:00:00+08:00', copies: { ticket: 2 } });
});

const coach = (number: string, rows = 1) => ({ number, class: 'second', rows, letters: 'AF' });

/** Each test has its own train, whose stations carry its number: `A 08:00` on G1 calls at `G1-A`. */
function line(number: string) {
  const path = `/v1/admin/trains/${number}`;
  const search = async (from: string, to: string, copy = 0) => {
    const query = { from: `${number}-${from}`, to: `${number}-${to}`, date: DATE };
    return (await stack.tickets[copy]!.get('/v1/availability', { query })).body.trains;
  };
  return {
    path,
    search,
    put: (route: string, more = {}, query = {}) => {
      const stops = route.split(', ').map((stop) => {
        const [station, time] = stop.split(' ');
        return { station: `${number}-${station}`, arrival: time, departure: time };
      });
      const body = { ...HEAD, stops, coaches: [coach('1')], tariff: { rate: 10 }, ...more };
      return stack.ticket.put(path, body, { ...ADMIN, query });
    },
    buy: async (from: string, to: string) => buy((await search(from, to))[0]),
  };
}

function buy({ runId, from, to }: any) {
  const passengers = [
    { name: 'Test Rider', documentId: `P${1_000_000 + ++orders}`, class: 'second' },
  ];
  const body = { runId, fromStop: from.stop, toStop: to.stop, passengers };
  return stack.order.post('/v1/orders', body, {
    customer: `rider-${orders}`,
    key: `key-${orders}`,
  });
}

async function events(service: string, key: string) {
  const query = `SELECT type, payload FROM railseat_${service}.outbox WHERE event_key = ? ORDER BY seq`;
  return (await stack.sql(query, [key])).map((row: any) => ({
    type: row.type,
    ...JSON.parse(row.payload),
  }));
}

const ABC = 'A 08:00, B 09:00, C 10:00';

it('publishes a train to every copy, once', async () => {
  const g1 = line('G1');
  const first = await g1.put(ABC);
  expect(first.body).toMatchObject({ published: true, trains: { added: { items: ['G1'] } } });
  expect(await g1.search('A', 'C')).toMatchObject([{ train: 'G1', classes: [{ available: 2 }] }]);
  await eventually(async () => expect(await g1.search('A', 'C', 1)).toHaveLength(1));

  const again = await g1.put(ABC);
  expect(again.body).toMatchObject({
    published: false,
    revision: first.body.revision,
    trains: { unchanged: 1 },
  });

  expect((await stack.tickets[1]!.delete(g1.path, ADMIN)).body.trains.removed.items).toEqual([
    'G1',
  ]);
  expect((await stack.ticket.get(g1.path, ADMIN)).status).toBe(404);
});

it('loses no change when both copies publish at once', async () => {
  const codes = Array.from({ length: 20 }, (_, index) => `S${index}`);
  const answers = await Promise.all(
    codes.map((code, index) =>
      stack.tickets[index % 2]!.put(`/v1/admin/stations/${code}`, { name: code }, ADMIN),
    ),
  );
  expect(new Set(answers.map(({ body }) => body.revision)).size).toBe(codes.length);
  const { stations } = (await stack.ticket.get('/v1/admin/timetable', ADMIN)).body;
  expect(stations.map((station: any) => station.code)).toEqual(expect.arrayContaining(codes));
});

it('refuses strangers and faulty trains, and stores nothing of them', async () => {
  const g2 = line('G2');
  expect((await stack.ticket.put(g2.path, {})).status).toBe(401);
  expect((await stack.ticket.get('/v1/admin/timetable', { customer: 'rider' })).status).toBe(403);
  for (const [pointer, answer] of [
    ['/stops/1/arrival', await g2.put('A 23:00, B 01:00')],
    ['/consist', await g2.put(ABC, { coaches: undefined, consist: 'Maglev' })],
  ] as const) {
    expect(answer).toMatchObject({ status: 422, body: { errors: [{ pointer }] } });
  }
  expect((await stack.ticket.get('/v1/admin/stations/G2-A', ADMIN)).status).toBe(404);
});

it("carries a consist's changes to its trains, and keeps what they depend on", async () => {
  const g3 = line('G3');
  const path = '/v1/admin/consists/Railcar';
  await stack.ticket.put(path, { coaches: [coach('1')] }, ADMIN);
  await g3.put(ABC, { coaches: undefined, consist: 'Railcar' });
  await g3.buy('A', 'C');
  await stack.ticket.put(
    path,
    { coaches: [coach('0', 2), coach('1')], factors: { second: 2 } },
    ADMIN,
  );
  await eventually(async () => {
    expect((await g3.search('A', 'C'))[0].classes).toMatchObject([
      { available: 5, price: { amount: 2400 } },
    ]);
  });
  expect((await stack.ticket.put(path, { coaches: [coach('0')] }, ADMIN)).body.code).toBe(
    'strands-tickets',
  );
  expect((await stack.ticket.delete(path, ADMIN)).body.code).toBe('in-use');
  expect((await stack.ticket.delete('/v1/admin/stations/G3-B', ADMIN)).body.code).toBe('in-use');
  expect(
    (await stack.ticket.put('/v1/admin/consists/25G', { coaches: [coach('1')] }, ADMIN)).status,
  ).toBe(422);
});

it('applies a new time to a sold run, and tells the order', async () => {
  const g4 = line('G4');
  await g4.put(ABC);
  const { id, tickets } = (await g4.buy('A', 'C')).body;
  const later = 'A 08:30, B 09:30, C 10:30';

  const forecast = (await g4.put(later, {}, { dryRun: true })).body;
  expect(forecast).toMatchObject({ published: false, disrupted: { items: [{ orderId: id }] } });
  expect((await g4.search('A', 'C'))[0].from.time).toBe(`${DATE}T08:00:00+08:00`);

  await g4.put(later);
  const [changed] = (await events('ticket', tickets[0].runId)).filter(
    (e: any) => e.type === 'run.changed',
  );
  expect(changed.stops[0].departure).toBe(`${DATE}T08:30:00+08:00`);
  await eventually(async () => {
    expect((await events('order', id)).map((e: any) => e.type)).toEqual([
      'order.created',
      'order.disrupted',
    ]);
  });
  const order = (await stack.order.get(`/v1/orders/${id}`, { customer: `rider-${orders}` })).body;
  expect(order.tickets).toMatchObject([
    { seat: tickets[0].seat, from: { time: `${DATE}T08:30:00+08:00` } },
  ]);
});

it('refuses to strand a ticket, until it is cancelled', async () => {
  const g5 = line('G5');
  await g5.put(ABC);
  const { id, tickets } = (await g5.buy('B', 'C')).body;
  const stranded = {
    count: 1,
    items: [{ orderId: id, seats: [{ coach: '1', seat: tickets[0].seat }] }],
  };
  for (const answer of [
    await g5.put('A 08:00, C 10:00'),
    await stack.ticket.delete(g5.path, ADMIN),
  ]) {
    expect(answer).toMatchObject({
      status: 409,
      body: { code: 'strands-tickets', report: { stranded } },
    });
  }
  await stack.order.post(`/v1/orders/${id}/cancel`, undefined, { customer: `rider-${orders}` });
  expect((await g5.put('A 08:00, C 10:00')).status).toBe(200);
});

it('never resells a seat when stops and coaches change around it', async () => {
  const g6 = line('G6');
  await g6.put(ABC);
  const [sold] = (await g6.buy('A', 'C')).body.tickets;
  await g6.put('X 07:00, A 08:00, C 10:00', { coaches: [coach('0'), coach('1')] });

  await eventually(async () => expect(await g6.search('A', 'B', 1)).toEqual([]));
  const [offer, ...others] = await g6.search('A', 'C', 1);
  expect([offer.runId, offer.to.stop, others]).toEqual([sold.runId, 2, []]);
  const answers = await Promise.all([1, 2, 3, 4].map(() => buy(offer)));
  const tickets = [sold, ...answers.flatMap(({ body }) => body.tickets ?? [])];
  expect(tickets.map(({ coach, seat }) => `${coach}${seat}`).sort()).toEqual([
    '01A',
    '01F',
    '11A',
    '11F',
  ]);
});

it('lets a sale or a change that would strand it win, never both', async () => {
  for (let round = 0; round < 15; round++) {
    const racing = line(`R${round}`);
    await racing.put(ABC);
    const [offer] = await racing.search('A', 'B');
    const [sale, change] = await Promise.all([buy(offer), racing.put('A 08:00, C 10:00')]);
    expect([
      [201, 409],
      [404, 200],
    ]).toContainEqual([sale.status, change.status]);
  }
});

/** Makes a sale commit after the change has first looked at the tickets, and before it switches. */
async function overtake(offer: any, change: () => Promise<Answer>) {
  const waiting = (count: number) =>
    eventually(async () => {
      const query = 'SELECT 1 FROM information_schema.processlist WHERE info LIKE ? OR info LIKE ?';
      return (
        (await stack.sql(query, ['SELECT%FROM runs%FOR UPDATE', 'UPDATE timetable_head%']))
          .length === count
      );
    });
  // Holding the run's row stops the sale after it has read the head, and so stops the switch.
  const blocker = await createConnection({ uri: stack.info.mysqlUrl });
  await blocker.beginTransaction();
  await blocker.query('SELECT 1 FROM railseat_ticket.runs WHERE id = ? FOR UPDATE', [offer.runId]);
  const sale = buy(offer);
  await waiting(1);
  const changing = change();
  await waiting(2);
  await blocker.end();
  return { sale: await sale, change: await changing };
}

it('refuses a change that would strand a last-moment sale', async () => {
  const g7 = line('G7');
  await g7.put(ABC);
  await g7.buy('A', 'C');
  const { sale, change } = await overtake((await g7.search('A', 'B'))[0], () =>
    g7.put('A 08:00, C 10:00'),
  );
  expect([sale.status, change.status]).toEqual([201, 409]);
  expect((await stack.ticket.get(g7.path, ADMIN)).body.variants[0].stops).toHaveLength(3);
});

it("keeps a last-moment sale's seat, and tells its order of the new time", async () => {
  const k1 = line('K1');
  await k1.put(ABC);
  await k1.buy('A', 'C');
  const [offer] = await k1.search('A', 'C');
  const { sale, change } = await overtake(offer, () =>
    k1.put('A 08:05, B 09:00, C 10:00', { coaches: [coach('0'), coach('1')] }),
  );
  expect(change.body.disrupted.count).toBe(2);
  await eventually(async () => (await events('order', sale.body.id)).length === 2);
  expect(
    (await events('ticket', offer.runId)).filter((e: any) => e.type === 'run.changed'),
  ).toMatchObject([{ changes: ['times', 'coaches'] }]);
  const query = { fromStop: 0, toStop: 2 };
  await eventually(async () => {
    const { seats } = (await stack.tickets[1]!.get(`/v1/runs/${offer.runId}/seats`, { query }))
      .body;
    expect(seats.map((seat: any) => `${seat.coach} ${seat.available}`)).toEqual([
      '0 true',
      '0 true',
      '1 false',
      '1 false',
    ]);
  });
});

it('follows a restored backup, even one that has reached the same revision again', async () => {
  const g8 = line('G8');
  const { revision } = (await g8.put(ABC)).body;
  await eventually(async () => expect(await g8.search('A', 'C', 1)).toHaveLength(1));
  await stack.sql(
    "DELETE FROM railseat_ticket.timetable_entries WHERE list = 'trains' AND revision = ?",
    [revision],
  );
  await stack.sql(
    'UPDATE railseat_ticket.timetable_revisions SET stamp = UUID() WHERE revision = ?',
    [revision],
  );
  await eventually(async () => expect(await g8.search('A', 'C', 1)).toEqual([]));
  expect(await line('G4').search('A', 'C', 1)).toHaveLength(1);
});

it('lets finished runs block nothing, and keeps them as they ran', async () => {
  const g9 = line('G9');
  await g9.put(ABC);
  const { id, tickets, total } = (await g9.buy('A', 'C')).body;
  await stack.order.post(
    `/v1/orders/${id}/payments`,
    { paymentId: 'pay-1', amount: total },
    PAYMENTS,
  );
  const before = (await stack.ticket.get(`/v1/runs/${tickets[0].runId}`)).body;
  await stack.advanceClock(4 * 86_400_000);
  expect((await stack.ticket.delete(g9.path, ADMIN)).status).toBe(200);
  expect((await stack.ticket.get(`/v1/runs/${tickets[0].runId}`)).body).toEqual(before);
});

it('finds a sold run in the log once the timetable has forgotten it', async () => {
  await stack.advanceClock(2 * 86_400_000);
  expect((await stack.ticket.delete(line('G6').path, ADMIN)).status).toBe(200);
  expect((await line('G4').put('A 20:00, C 21:00')).status).toBe(200);

  Object.assign(process.env, stack.env);
  const database = new Database(await openDataSource(ticketSchema));
  afterFile(() => database.onApplicationShutdown());
  const store = new TimetableStore(database);
  const timetable = await store.refresh();
  const past = new PastRuns(store, database, { now: () => stack.now() } as any);
  const sold = await stack.sql(
    "SELECT id FROM railseat_ticket.runs WHERE train IN ('G4', 'G6', 'G9') ORDER BY id",
  );
  const found = [];
  for (const { id } of sold) {
    expect(timetable.run(id)).toBeUndefined();
    const run = await past.find(id);
    found.push([run?.departureText(0).slice(11, 16), run?.stops[1]?.station.code]);
  }
  expect(found).toEqual([
    ['08:30', 'G4-B'],
    ['08:00', 'G6-B'],
    ['08:00', 'G9-B'],
  ]);
  expect(timetable.pins.size).toBe(0);
});
