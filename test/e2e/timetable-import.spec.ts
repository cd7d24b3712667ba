import { createConnection } from 'mysql2/promise';
import { ADMIN, eventually, startWithoutKafka, type TestStack } from '../support';
import { zip } from '../support/timetable-files';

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
  stack = await startWithoutKafka({ clock: '2027-01-02T08:00:00+08:00' });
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

function upload(file: string | Uint8Array, options = {}, headers = {}) {
  const query = { ...SUPPLIED, ...options };
  return stack.ticket.post('/v1/admin/imports', Buffer.from(file), { ...ADMIN, query, headers });
}

const uploadJson = (document: object, query = {}) =>
  stack.ticket.post('/v1/admin/imports', document, { ...ADMIN, query });

const exported = async () => (await stack.ticket.get('/v1/admin/timetable', ADMIN)).body;
const numbers = async () => (await exported()).trains.map((train: any) => train.number);
const search = async (from: string, to: string, more = {}) =>
  (await stack.ticket.get('/v1/availability', { query: { from, to, date: DATE, ...more } })).body
    .trains;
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

describe('a train with two numbers', () => {
  const offered = async (from: string, to: string) =>
    (await search(from, to)).map(({ train, aliases = [] }: any) => [train, ...aliases].join('='));

  it('stays one train, whichever number a later file has', async () => {
    await upload(stopList('D31: H 08:00, I 09:00', 'D34: H 08:00, I 09:00'));
    expect((await upload(stopList('D34: H 08:00, I 09:00'))).body.published).toBe(false);
    for (const train of ['D31: H 08:10, I 09:10', 'D34: H 08:00, I 09:00']) {
      expect((await upload(stopList(train))).body.trains.changed.items).toEqual(['D31']);
      expect(await offered('H', 'I')).toEqual(['D31=D34']);
    }
  });

  it('stays on sale when another line takes its alias', async () => {
    await upload(stopList('D34: J 08:00, K 09:00'));
    expect([await offered('H', 'I'), await offered('J', 'K')]).toEqual([['D31'], ['D34']]);
  });

  it('is not put on sale again under a number that is not known to be its own', async () => {
    const twin = stopList('D32: H 08:00, I 09:00');
    const faults = { items: [{ row: 2, train: 'D32', reason: expect.stringContaining('D31') }] };
    expect(await upload(twin)).toMatchObject({ status: 422, body: { report: { faults } } });
    await upload(twin, { keepIdentical: true });
    expect(await offered('H', 'I')).toEqual(['D31', 'D32']);
    expect((await upload(twin)).body).toMatchObject({ published: false, faults: { count: 0 } });
  });
});

it("counts a feed's times from noon minus 12 hours on the days when the clocks change", async () => {
  const feed = zip({
    'agency.txt': 'agency_timezone\nEurope/Berlin',
    'stops.txt': 'stop_id,stop_name,stop_timezone\nko,Köln,\nlo,London,Europe/London',
    'routes.txt': 'route_id,route_type\nr,105',
    'trips.txt': 'route_id,service_id,trip_id,trip_short_name\nr,s,t,EN 1',
    'calendar_dates.txt': 'service_id,date,exception_type\ns,20270328,1\ns,20271031,1',
    'stop_times.txt':
      'trip_id,stop_sequence,stop_id,arrival_time,departure_time\nt,1,ko,,0:30:00\nt,2,lo,6:00:00,',
  });
  await upload(feed);
  const times = async (date: string) =>
    (await search('koln', 'lo', { date })).map(({ from, to }: any) => [from.time, to.time]);
  expect(await times('2027-03-27')).toEqual([
    ['2027-03-27T23:30:00+01:00', '2027-03-28T05:00:00+01:00'],
  ]);
  expect(await times('2027-03-28')).toEqual([]);
  expect(await times('2027-10-31')).toEqual([
    ['2027-10-31T01:30:00+02:00', '2027-10-31T05:00:00+00:00'],
  ]);
});

describe('a search', () => {
  beforeAll(async () => {
    await upload('code,name,city\nVNP,北京南,北京\nBXP,北京西,北京\nCUW,重庆北,重庆');
    const trains = [
      'G51: 北京南 07:00, 重庆北 15:00',
      'D53: 北京西 12:00, 重庆北 22:00',
      'Z55: 北京西 22:30, 重庆北 12:00',
    ];
    await upload(stopList(...trains), { consist: 'Z*=25G,*=CR400-8' });
  });

  it.each([
    ['北京', {}, 'G51 D53 Z55'],
    ['beijing', {}, 'G51 D53 Z55'],
    ['VNP', {}, 'G51'],
    ['北京西', { exact: true }, 'D53 Z55'],
    ['Beijing Nan', {}, 'G51'],
    ['bjx', {}, 'D53 Z55'],
    ['北京', { kind: 'g,Z' }, 'G51 Z55'],
    ['北京', { class: 'hard-sleeper' }, 'Z55'],
    ['北京', { departAfter: '07:01', departBefore: '12:00' }, 'D53'],
    ['北京', { departAfter: '22:00', departBefore: '08:00' }, 'G51 Z55'],
  ])('from %s with %j finds %s', async (from, filters, trains) => {
    const found = await search(from, 'chongqingbei', filters);
    expect(found.map(({ train }: any) => train).join(' ')).toBe(trains);
  });

  it('shows only the classes asked for, and suggests stations by their initials', async () => {
    const [{ classes }] = await search('VNP', 'CUW', { class: 'first,standing' });
    expect(classes).toMatchObject([{ class: 'first', available: 28 }]);
    expect((await stack.ticket.get('/v1/stations', { query: { q: 'cq' } })).body.stations).toEqual([
      { code: 'CUW', name: '重庆北', city: '重庆' },
    ]);
  });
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
