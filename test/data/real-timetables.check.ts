import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { ADMIN, startWithoutKafka, tempFolder, type TestStack } from '../support';

if (!process.env.TIMETABLES_DIR) {
  throw new Error('Set TIMETABLES_DIR to the folder that holds china/ and gtfs/.');
}
const DATA = resolve(process.env.TIMETABLES_DIR);
const ANSWERS: any[] = JSON.parse(readFileSync(join(DATA, 'gtfs/answers.json'), 'utf8'));

const CHINA = '--time-zone Asia/Shanghai --consist CR400-16 --rate 0.46 --currency CNY';
const NATIONAL = `${CHINA} --skip-invalid --columns train=tid,stop=sno,station=sname,arrival=arrv_time,departure=depart_time,day=day,km=mileage`;

let stack: TestStack;
let databases = 0;

beforeAll(async () => {
  stack = await startWithoutKafka({ copies: { order: 0 } });
});

/** Feeds share train numbers and station codes, so each gets a database of its own. */
const startAfresh = (today: string) =>
  stack.restartServices({
    RAILSEAT_TICKET_DATABASE: `railseat_data_${++databases}`,
    RAILSEAT_CLOCK_OFFSET_MS: String(Date.parse(today) - Date.now()),
  });

async function importFile(path: string, flags = '') {
  const args = ['import', resolve(DATA, path), '--json', ...flags.split(' ').filter(Boolean)];
  const { exitCode, stdout } = await stack.cli(args);
  return { exitCode, ...JSON.parse(stdout) };
}

/** As `importFile`, without the cost of starting the command. */
async function upload(bytes: Buffer, flags = '') {
  const options = [...flags.matchAll(/--(\S+)(?: (?!--)(\S+))?/g)].map(([, flag, value]) => [
    flag!.replace(/-(.)/g, (_, letter) => letter.toUpperCase()),
    value ?? true,
  ]);
  const query = Object.fromEntries(options);
  return stack.ticket.post('/v1/admin/imports', bytes, { ...ADMIN, query });
}

async function search(from: string, to: string, date: string): Promise<any[]> {
  const { status, body } = await stack.ticket.get('/v1/availability', {
    query: { from, to, date },
  });
  expect(status).toBe(200);
  return body.trains;
}

const train = async (number: string) =>
  (await stack.ticket.get(`/v1/admin/trains/${number}`, ADMIN)).body;
const noteCount = (report: any, code: string) =>
  report.notes.find((note: any) => note.code === code)?.count;
const secondClassFare = (offer: any) =>
  offer.classes.find((each: any) => each.class === 'second').price;

async function exported() {
  const path = join(tempFolder(), 'timetable.json');
  expect((await stack.cli(['export', path])).exitCode).toBe(0);
  return readFileSync(path);
}

function itIsStable(file: string, flags: string, today: string) {
  it('changes nothing the second time', async () => {
    const again = await upload(readFileSync(join(DATA, file)), flags);
    expect(again).toMatchObject({ status: 200, body: { published: false } });
  });

  it('comes back whole from an export', async () => {
    const before = await exported();
    await startAfresh(today);
    expect(await upload(before)).toMatchObject({ status: 200, body: { published: true } });
    const headers = { authorization: `Bearer ${stack.token('admin', ['admin'])}` };
    const after = await fetch(`${stack.info.ticketUrl}/v1/admin/timetable`, { headers });
    // Compared as bytes: a diff of this size would take minutes to print.
    expect(before.equals(Buffer.from(await after.arrayBuffer()))).toBe(true);
  });
}

describe('national-2019.csv', () => {
  beforeAll(() => startAfresh('2019-06-01'));

  it('imports each real train once', async () => {
    const report = await importFile('china/national-2019.csv', NATIONAL);
    expect(report).toMatchObject({
      exitCode: 0,
      trains: { added: { count: 8049 } },
      stations: { added: { count: 3016 } },
      faults: { count: 0 },
    });
    expect([noteCount(report, 'aliases'), noteCount(report, 'listed-twice')]).toEqual([2090, 7]);
    expect(noteCount(report, 'estimated-distance')).toBeGreaterThan(1000);
    expect(await train('D34')).toMatchObject({ number: 'D31', aliases: ['D34'] });
  });

  it('prices by distance, and by running time where distance fails to grow', async () => {
    const offer = async (number: string, from: string, to: string) =>
      (await search(from, to, '2019-06-05')).find((each) => each.train === number);
    expect(secondClassFare(await offer('D1', '北京', '唐山北')).amount).toBe(151 * 46);
    // The file puts both at 1,375 km, and they are nine minutes apart.
    const { amount } = secondClassFare(await offer('D29', '安达', '大庆东'));
    expect(amount).toBeGreaterThan(10 * 46);
    expect(amount).toBeLessThan(50 * 46);
  });

  it('is searched by city once cities-2019.csv is in', async () => {
    const reached = async () =>
      (await search('北京', '上海', '2019-06-05')).map((each) => each.to.station);
    expect(await reached()).not.toContain('上海虹桥');
    expect(await importFile('china/cities-2019.csv')).toMatchObject({
      exitCode: 0,
      published: true,
    });
    expect(await reached()).toContain('上海虹桥');
  });

  itIsStable('china/national-2019.csv', NATIONAL, '2019-06-01');
});

describe('high-speed-2016.csv', () => {
  beforeAll(() => startAfresh('2016-01-29'));

  it('imports, with double numbers, dated variants and closed stops', async () => {
    const report = await importFile('china/high-speed-2016.csv', CHINA);
    expect(report).toMatchObject({ exitCode: 0, trains: { added: { count: 4398 } } });
    expect(await train('C2904')).toMatchObject({ number: 'C2901', aliases: ['C2904'] });
    expect((await train('D8809')).variants[0].calendar).toEqual({ dates: ['2016-01-30'] });
    expect((await train('D7101')).variants[0].stops[1]).toMatchObject({
      boarding: false,
      alighting: false,
    });
    const departure = async (date: string) =>
      (await search('延吉西', '长春', date)).find((each) => each.train === 'C1002').from.time;
    expect(await departure('2016-03-03')).toBe('2016-03-03T06:20:00+08:00');
    expect(await departure('2016-03-04')).toBe('2016-03-04T06:15:00+08:00');
  });

  itIsStable('china/high-speed-2016.csv', CHINA, '2016-01-29');
});

it.each([
  ['china/arrivals-only-gbk.csv', /no departure times/],
  ['gtfs/spec-sample.zip', /no rail trips.*bus/],
])('refuses %s', async (file, reason) => {
  expect(await importFile(file, CHINA)).toMatchObject({
    exitCode: 1,
    detail: expect.stringMatching(reason),
  });
});

describe.each([
  {
    feed: 'de-db-fernverkehr-2019.zip',
    today: '2019-03-29',
    flags: '--rate 0.3 --currency EUR --skip-invalid',
    faultyTrips: ['2718', '2721', '4026'],
  },
  { feed: 'fr-sncf-tgv-2024.zip', today: '2025-01-14', flags: '--rate 0.3 --currency EUR' },
  { feed: 'us-amtrak-2026.zip', today: '2026-02-10', flags: '--rate 0.3 --currency USD' },
  {
    feed: 'us-caltrain-2017.zip',
    today: '2017-09-01',
    flags: '',
    fare: { amount: 975, currency: 'USD' },
  },
  { feed: 'in-indianrailways-2025.zip', today: '2026-01-01', flags: '--rate 1.2 --currency INR' },
])('$feed', ({ feed, today, flags: own, faultyTrips = [], fare }) => {
  const flags = `--consist CR400-8 ${own}`;
  const answers = ANSWERS.filter((answer) => answer.feed === feed);
  beforeAll(() => startAfresh(today));

  it('imports all but its faulty trips', async () => {
    const report = await importFile(`gtfs/${feed}`, flags);
    expect(report).toMatchObject({ exitCode: 0, published: true });
    const trips = report.faults.items.map(({ reason }: any) => /trip (\d+)/.exec(reason)?.[1]);
    expect(trips.sort()).toEqual(faultyTrips);
  });

  it.each(answers)('finds the trains of $date: $checks', async ({ from, to, date, trains }) => {
    const offers = await search(from, to, date);
    const found = offers.map((each) => ({
      train: each.train,
      departs: each.from.time,
      arrives: each.to.time,
    }));
    // Trains that leave together may come in either order.
    expect(found.map(({ departs }) => departs)).toEqual(trains.map(({ departs }: any) => departs));
    expect(found).toEqual(expect.arrayContaining(trains));
    if (fare) expect(offers.map(secondClassFare)).toEqual(offers.map(() => fare));
  });

  itIsStable(`gtfs/${feed}`, flags, today);
});
