import { createConnection } from 'mysql2/promise';
import { ADMIN, eventually, startStack, type TestStack } from '../support';

const DATE = '2027-01-05';
const SUPPLIED = {
  filename: 'stops.csv',
  timeZone: 'Asia/Shanghai',
  currency: 'CNY',
  consist: 'CR400-8',
  rate: 1,
};

let stack: TestStack;

beforeAll(async () => {
  stack = await startStack({
    clock: '2027-01-02T08:00:00+08:00',
    copies: { ticket: 1, order: 1, relay: 0 },
  });
});

/** Trains as `G1: A 08:00, B 09:00`, with stops 100 km apart. */
function stopList(...trains: string[]) {
  const rows = trains.flatMap((train) => {
    const [number, route] = train.split(': ');
    return route!.split(', ').map((stop, index) => {
      const [station, time] = stop.split(' ');
      return [number, index + 1, station, time, time, index * 100].join();
    });
  });
  return ['train,stop,station,arrival,departure,km', ...rows].join('\n');
}

function upload(file: string, options = {}, headers = {}) {
  const query = { ...SUPPLIED, ...options };
  return stack.ticket.post('/v1/admin/imports', Buffer.from(file), { ...ADMIN, query, headers });
}

const uploadJson = (document: object, query = {}) =>
  stack.ticket.post('/v1/admin/imports', document, { ...ADMIN, query });

const exported = async () => (await stack.ticket.get('/v1/admin/timetable', ADMIN)).body;
const numbers = async () => (await exported()).trains.map((train: any) => train.number);
const search = async (from: string, to: string) =>
  (await stack.ticket.get('/v1/availability', { query: { from, to, date: DATE } })).body.trains;
const secondClassFare = async (from: string, to: string) =>
  (await search(from, to))[0].classes.find((offer: any) => offer.class === 'second').price.amount;

const G1 = 'G1: A 08:00, B 09:00, C 10:00';
const G2 = 'G2: C 12:00, A 14:00';
const G3 = 'G3: D 12:00, E 14:00';

it('forecasts an import, applies it, and finds nothing to do the second time', async () => {
  const added = { trains: { added: { count: 2, items: ['G1', 'G2'] } } };
  expect((await upload(stopList(G1, G2), { dryRun: true })).body).toMatchObject({
    ...added,
    published: false,
  });
  expect(await numbers()).toEqual([]);
  expect((await upload(stopList(G1, G2))).body).toMatchObject({
    ...added,
    published: true,
    revision: 1,
  });
  expect(await secondClassFare('A', 'C')).toBe(20_000);
  const again = (await upload(stopList(G1, G2))).body;
  expect(again).toMatchObject({ published: false, revision: 1, trains: { unchanged: 2 } });
});

it('names a faulty train by file and row, and takes the rest only when told to', async () => {
  const file = stopList(G3, `G2: C 12:00, ${'A'.repeat(200)} 14:00`);
  const faults = { count: 1, items: [{ file: 'stops.csv', row: 5, train: 'G2' }] };
  expect(await upload(file)).toMatchObject({ status: 422, body: { report: { faults } } });
  expect(await numbers()).toEqual(['G1', 'G2']);

  const skipped = await upload(file, { skipInvalid: true, replace: true, dryRun: true });
  expect(skipped.body).toMatchObject({
    faults,
    trains: { added: { items: ['G3'] }, removed: { items: ['G1'] } },
  });
});

it('leaves out a faulty variant alone', async () => {
  const variant = (arrival: string) => ({
    stops: [
      { station: 'V', departure: '08:00' },
      { station: 'W', arrival },
    ],
    consist: 'CR400-8',
    tariff: { rate: 1 },
  });
  const train = {
    number: 'V1',
    timeZone: 'UTC',
    currency: 'EUR',
    variants: [variant('07:00'), variant('09:00')],
  };
  const { faults } = (await uploadJson({ trains: [train, null] }, { skipInvalid: true })).body;
  expect(faults.items).toMatchObject([
    { train: 'V1', reason: expect.stringContaining('/variants/0/stops/1/arrival') },
    { row: 2 },
  ]);
  expect((await search('V', 'W')).map((found: any) => found.to.time)).toEqual([
    `${DATE}T09:00:00+00:00`,
  ]);
});

it('applies station lists and fare tables, which a later stop list leaves in place', async () => {
  await upload('code,name,city\nAAA,A,Alphaville');
  const fares = 'from,to,class,price\nAAA,C,second,123.5\nB,A,second,9';
  expect((await upload(fares)).body).toMatchObject({
    trains: { changed: { items: ['G1'] } },
    notes: expect.arrayContaining([expect.objectContaining({ code: 'fares-unused', count: 1 })]),
  });
  expect((await upload(fares)).body.published).toBe(false);
  expect((await upload(stopList(G1, G2))).body.published).toBe(false);
  await upload(stopList('G1: X 07:00, A 08:00, B 09:00, C 10:00'));
  expect([await secondClassFare('Alphaville', 'C'), await secondClassFare('A', 'B')]).toEqual([
    12_350, 10_000,
  ]);
});

it('changes nothing by importing its own export', async () => {
  await stack.ticket.put(
    '/v1/admin/consists/Railcar',
    { coaches: [{ number: '1', class: 'x', standing: 5 }] },
    ADMIN,
  );
  expect((await uploadJson(await exported(), { replace: true })).body).toMatchObject({
    published: false,
    faults: { count: 0 },
    trains: { unchanged: 3 },
    consists: { unchanged: 1 },
  });
});

it('follows sold tickets to an alias, and refuses to replace them away', async () => {
  await upload(stopList(G3));
  const [{ runId }] = await search('D', 'E');
  const passengers = [{ name: 'Test Rider', documentId: 'P0000001', class: 'second' }];
  const order = { runId, fromStop: 0, toStop: 1, passengers };
  const { id } = (await stack.order.post('/v1/orders', order, { customer: 'rider', key: 'key-1' }))
    .body;

  const refused = await upload(stopList(G2), { replace: true });
  expect(refused).toMatchObject({
    status: 409,
    body: { report: { stranded: { items: [{ orderId: id }] } } },
  });

  const { trains } = await exported();
  const renumbered = {
    ...trains.find((train: any) => train.number === 'G3'),
    number: 'G4',
    aliases: ['G3'],
  };
  expect((await uploadJson({ trains: [renumbered] })).body.trains.removed.items).toEqual(['G3']);
  expect(await search('D', 'E')).toMatchObject([{ runId, train: 'G4' }]);
});

it('streams progress and then the report, which says when every date is past', async () => {
  const dates = { from: '2019-01-01', to: '2019-12-31' };
  const { body } = await upload(stopList('K9: P 08:00, Q 09:00'), dates, {
    accept: 'application/x-ndjson',
  });
  const lines = body
    .trim()
    .split('\n')
    .map((line: string) => JSON.parse(line));
  const { report } = lines.pop();
  const steps = new Set(lines.map((line: any) => line.progress.step));
  expect([...steps]).toEqual(['reading', 'checking', 'comparing', 'publishing']);
  expect(report.notes).toContainEqual(
    expect.objectContaining({ code: 'all-past', message: expect.stringContaining('2019-12-31') }),
  );
});

it('refuses what it cannot take', async () => {
  const before = await exported();
  const file = stopList('K7: P 08:00, Q 09:00');
  expect((await stack.ticket.post('/v1/admin/imports', Buffer.from(file))).status).toBe(401);
  expect((await upload(file, { dryrun: true })).body.errors).toMatchObject([
    { pointer: '/dryrun' },
  ]);
  expect((await upload(file, { consist: 'Maglev', skipInvalid: true })).body.detail).toContain(
    'Maglev',
  );
  expect((await upload('code,name\nZ,Zed', { replace: true })).status).toBe(422);
  expect((await upload('')).status).toBe(422);
  expect((await upload('nothing of use')).status).toBe(422);
  expect((await upload(file, {}, { 'content-length': String(2 ** 30) })).status).toBe(413);
  expect(await exported()).toEqual(before);
});

it('runs one import at a time, and leaves nothing of one that is killed before its commit', async () => {
  const before = await exported();
  const file = stopList('K5: M 08:00, N 09:00', 'K6: N 10:00, M 11:00');
  // A sale's lock on the head stops the import with all of its entries written.
  const sale = await createConnection({ uri: stack.info.mysqlUrl });
  await sale.beginTransaction();
  await sale.query('SELECT revision FROM railseat_ticket.timetable_head FOR SHARE');
  const killed = upload(file).catch(() => 'cut off');
  await eventually(async () => {
    const query =
      "SELECT 1 FROM information_schema.processlist WHERE info LIKE 'UPDATE timetable_head%'";
    return (await stack.sql(query)).length === 1;
  });
  expect(await upload(file)).toMatchObject({ status: 503, headers: { 'retry-after': '1' } });
  await stack.part('ticket').kill();
  await sale.end();
  expect(await killed).toBe('cut off');

  await stack.part('ticket').start();
  expect(await exported()).toEqual(before);
  expect((await upload(file)).body.trains.added.items).toEqual(['K5', 'K6']);
});
