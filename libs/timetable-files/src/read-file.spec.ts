import {
  type Cell,
  read,
  refusalOf,
  timesOf,
  trainsOf,
  variantsOf,
  workbook,
  zip,
} from '../../../test/support/timetable-files';
import { MAX_ARCHIVE_ENTRIES, MAX_FILE_BYTES, MAX_UNPACKED_BYTES } from './limits';

const definitions = (list: readonly { definition: unknown }[]) =>
  list.map(({ definition }) => definition);

describe('a workbook', () => {
  const at = (hours: number, minutes: number) => ({ time: (hours * 60 + minutes) / 1440 });
  const stops = (date: number): Cell[][] => [
    ['Winter timetable'],
    ['车次', '站名', '到站时间', '出发时间', '里程', '运行日期'],
    [1461, 'A', '----', at(9, 56), 0, { date }],
    ['', 'B', at(23, 58), at(0, 0), 1.125],
    ['', 'C', at(49, 10), '', 1463],
  ];

  it.each([
    [1900, 42399],
    [1904, 42399 - 1462],
  ])('has time and date cells, counted from %d', async (year, serial) => {
    const reading = await read(workbook({ Stops: stops(serial) }, year === 1904));
    expect(timesOf(reading)).toEqual(['A -09:56, B 23:58-24:00, C 49:10-']);
    expect(variantsOf(reading)).toMatchObject([
      { calendar: { dates: ['2016-01-30'] }, stops: [{}, { km: 1.125 }, {}] },
    ]);
  });

  it('is read sheet by sheet, or by --sheet', async () => {
    const bytes = workbook({
      Cover: [['Read me']],
      Stops: stops(42399),
      Stations: [
        ['name', 'city'],
        ['A', 'Alder'],
      ],
      Fares: [
        ['from', 'to', '二等座'],
        ['A', 'B', 12.5],
      ],
    });
    const all = await read(bytes, { filename: 'w.xlsx' });
    expect([all.trains, all.stations, all.fares]).toMatchObject([
      [{ file: 'w.xlsx [Stops]', row: 3 }],
      [{ row: 2 }],
      [{ definition: { amount: 1250 } }],
    ]);
    expect(all.notes).toMatchObject([
      { code: 'unread-sheet', message: expect.stringContaining('[Cover]') },
    ]);
    expect((await read(bytes, { sheet: 'Fares' })).trains).toEqual([]);
    expect(await refusalOf(bytes, { sheet: 'Prices' })).toContain('Cover, Stops, Stations, Fares');
  });

  it('is read past a chart, and its hidden sheets only when asked for', async () => {
    const bytes = workbook({ Chart: [], Hidden: stops(42399), Stops: stops(42400) });
    const reading = await read(bytes);
    expect(variantsOf(reading)).toMatchObject([{ calendar: { dates: ['2016-01-31'] } }]);
    expect(reading.notes).toMatchObject([{ message: expect.stringContaining('Hidden is hidden') }]);
    expect(variantsOf(await read(bytes, { sheet: 'Hidden' }))).toMatchObject([
      { calendar: { dates: ['2016-01-30'] } },
    ]);
  });

  it('must say which sheet to use when two have one train', async () => {
    expect(await refusalOf(workbook({ Old: stops(42399), New: stops(42400) }))).toContain(
      '--sheet',
    );
  });

  it('does not guess at 1.023 typed as text', async () => {
    const { problems } = await read(
      workbook({
        Fares: [
          ['from', 'to', 'first'],
          ['A', 'B', '1.023'],
        ],
      }),
    );
    expect(problems[0]!.reason).toContain('--decimal');
  });
});

describe('a station list', () => {
  it('gives codes, names and cities, and reports a contradiction', async () => {
    const reading = await read(
      '电报码,站名,城市\nVNP,北京南,北京\n,Ko\u0308ln,\nVNP,北京南,北京\nVNP,北京西,北京',
    );
    expect(definitions(reading.stations)).toEqual([
      { code: 'VNP', name: '北京南', city: '北京' },
      { code: 'Köln', name: 'Köln' },
    ]);
    expect(reading.problems).toMatchObject([{ row: 5, reason: expect.stringContaining('row 2') }]);
  });
});

describe('a fare table', () => {
  const pair = { from: 'A', to: 'B', currency: 'CNY' };
  it.each([
    'from,to,class,berth,price\nA,B,Business,,2537.5\nA,B,硬卧,下铺,280.1',
    '发站;到站;商务座（元）;一等座;硬卧（下）\nA;B;2.537,50;--;280,1',
  ])('has a row for each fare or a column for each class', async (text) => {
    expect(definitions((await read(text)).fares)).toEqual([
      { ...pair, class: 'business', amount: 253750 },
      { ...pair, class: 'hard-sleeper', berth: 'lower', amount: 28010 },
    ]);
  });

  it("counts in its currency's minor units, and reports bad prices", async () => {
    const rows = ['A,B,first,500', 'A,B,first,600', 'A,C,first,0', 'A,D,first,1.5'];
    const reading = await read(['from,to,class,price', ...rows].join('\n'), { currency: 'JPY' });
    expect(definitions(reading.fares)).toMatchObject([{ amount: 500 }]);
    expect(reading.problems.map(({ row }) => row)).toEqual([3, 4, 5]);
  });
});

describe('JSON', () => {
  const body = { timeZone: 'UTC', currency: 'EUR', consist: '25G', stops: [] };
  const train = { number: 'G35', ...body };

  it.each([
    ['an export', { stations: [], consists: [], trains: [train] }, {}],
    ['a list', [train], {}],
    ['one train', train, {}],
    ['a PUT body, with --number', body, { number: 'G35' }],
    ['a PUT body, named for its train', body, { filename: 'G35.json' }],
  ])('is passed on unchanged as %s', async (_, json, query) => {
    expect(trainsOf(await read(JSON.stringify(json), { ...query, rate: undefined }))).toEqual([
      train,
    ]);
  });

  it('takes what it lacks from the options', async () => {
    expect(trainsOf(await read('[{"number":"1","stops":[]}]'))).toEqual([
      {
        number: '1',
        stops: [],
        timeZone: 'Asia/Shanghai',
        currency: 'CNY',
        consist: 'CR400-8',
        tariff: { rate: 46 },
      },
    ]);
  });

  it('names what it cannot use', async () => {
    expect(await refusalOf('{"trains": [}')).toContain('not valid JSON');
    expect(await refusalOf(JSON.stringify(body))).toContain('--number');
    expect((await read(JSON.stringify([train, null]))).problems).toMatchObject([{ row: 2 }]);
  });
});

describe('a file past a limit or of another kind', () => {
  /** A small zip whose directory declares `size` for its one file. */
  function declaring(size: number) {
    const bytes = Buffer.from(zip({ 'stop_times.txt': 'x'.repeat(100_000) }));
    bytes.writeUInt32LE(size, bytes.lastIndexOf('PK\x01\x02') + 24);
    return bytes;
  }
  const manyFiles = Array.from({ length: MAX_ARCHIVE_ENTRIES + 1 }, (_, index) => [`${index}`, '']);

  it.each<[string, () => string | Uint8Array, RegExp]>([
    ['too large', () => Buffer.alloc(MAX_FILE_BYTES + 1), /the limit is 128 MiB/],
    ['too large unpacked', () => declaring(MAX_UNPACKED_BYTES + 1), /unpacks to 257 MiB/],
    ['larger than it declares', () => declaring(1000), /damaged/],
    ['too many files', () => zip(Object.fromEntries(manyFiles)), /holds 1001 files/],
    ['too wide', () => ','.repeat(5000), /1000 columns/],
    [
      'a sheet with one far cell',
      () => workbook({ S: '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>' }),
      /spans more than/,
    ],
    ['cut short', () => zip({ 'stops.txt': 'a' }).subarray(0, 40), /cut short/],
    ['another zip', () => zip({ 'notes.txt': 'a' }), /no stop_times.txt. It holds notes.txt/],
    [
      'an old Excel file',
      () => Buffer.from(`d0cf11e0a1b11ae1${'00'.repeat(500)}`, 'hex'),
      /Save it as/,
    ],
    ['empty', () => '', /is empty/],
  ])('is refused when it is %s', async (_, content, reason) => {
    expect(await refusalOf(content())).toMatch(reason);
  });
});
