import { encode } from 'iconv-lite';
import {
  noteCounts,
  read,
  refusalOf,
  timesOf,
  trainsOf,
  variantsOf,
} from '../../../../test/support/timetable-files';

const CLEAN = `train,stop,station,arrival,departure,km
G35,1,北京南,,09:56,0
G35,2,济南西,11:19,11:21,406
G35,3,南京南,13:20,,1023
Z9,1,南京南,,21:30,0
Z9,2,济南西,23:58,00:04,617
Z9,3,北京南,06:15,,1023
`;
const list = (...rows: string[]) => ['train,station,arrival,departure', ...rows].join('\n');

describe('a stop list', () => {
  it('becomes trains, with the row of each stop', async () => {
    const reading = await read(CLEAN, { from: '2027-01-01', consist: 'G*=CR400-16,*=25G' });
    expect(trainsOf(reading)[1]).toEqual({
      number: 'Z9',
      timeZone: 'Asia/Shanghai',
      currency: 'CNY',
      variants: [
        {
          calendar: { from: '2027-01-01' },
          consist: '25G',
          tariff: { rate: 46 },
          stops: [
            { station: '南京南', departure: '21:30', km: 0 },
            { station: '济南西', arrival: '23:58', departure: '24:04', km: 617 },
            { station: '北京南', arrival: '30:15', km: 1023 },
          ],
        },
      ],
    });
    expect(variantsOf(reading)[0]!.consist).toBe('CR400-16');
    expect(reading.trains[1]!.variants).toEqual([{ rows: [5, 6, 7] }]);
    expect([reading.problems, reading.notes]).toEqual([[], []]);
  });

  const [header, ...rows] = CLEAN.trim().split('\n') as [string, ...string[]];
  const chinese = CLEAN.replace(header, '车次,站序,站名,到站时间,出发时间,里程（公里）');
  it.each<[string, string | Buffer]>([
    ['a BOM', `\uFEFF${CLEAN}`],
    ['GBK', encode(chinese, 'gbk')],
    ['GBK under English headers', encode(CLEAN, 'gbk')],
    ['UTF-16 and tabs', encode(CLEAN.replaceAll(',', '\t'), 'utf-16')],
    ['semicolons under a title', `Timetable, winter\n\n${CLEAN.replaceAll(',', ';')}`],
    ['mixed line ends', CLEAN.replace('\n', '\r\n').replace('406\n', '406\r')],
    [
      'blank rows, a second header and a footer',
      `${CLEAN.replace('Z9', `,,,\n${header}\nZ9`)}Total,,,,,2046`,
    ],
    ['the train on its first row only', CLEAN.replace(/^\w+(,[23],)/gm, '$1')],
    ['a dash for the train above', CLEAN.replace(/^\w+(,[23],)/gm, '-$1')],
    ['ditto marks for the train above', CLEAN.replace(/^\w+(,[23],)/gm, '〃$1')],
    ['dashes for no time', CLEAN.replaceAll(',,', ',----,')],
    [
      'times at both ends',
      CLEAN.replace(',,09:56', ',09:56,09:56').replace('13:20,', '13:20,13:20'),
    ],
    ['rows in any order', [header, ...[4, 2, 0, 5, 1, 3].map((index) => rows[index])].join('\n')],
    ['a train listed twice', CLEAN + rows.slice(0, 3).join('\n')],
    ['a row twice', CLEAN.replace(rows[1]!, `${rows[1]}\n${rows[1]}`)],
    ['no stop numbers', CLEAN.replace(/^(\w+),\w+,/gm, '$1,')],
    ['spaces and grouped digits', CLEAN.replaceAll(',', ' , ').replaceAll(' 1023', '"1,023"')],
  ])('reads the same with %s', async (_, content) => {
    const reading = await read(content);
    expect(reading.problems).toEqual([]);
    expect(trainsOf(reading)).toEqual(trainsOf(await read(CLEAN)));
  });

  it('reads a repeat once, when neither stop numbers nor blank times show where it starts', async () => {
    const g1 = ['G1,A,08:00,08:00', 'G1,B,14:00,14:00'];
    expect(timesOf(await read(list(...g1, ...g1)))).toEqual(['A -08:00, B 14:00-']);
  });

  it('keeps a station whole when only some rows give its code, and takes no dash for one', async () => {
    const rows = 'G1,A,,8:00,AAA\n,B,9:00,,-\nG2,C,,8:00,-\n,A,9:00,,';
    const { stations, problems } = await read(`train,station,arrival,departure,code\n${rows}`);
    expect(problems).toEqual([]);
    expect(stations.map(({ definition }) => definition.code)).toEqual(['AAA', 'B', 'C']);
  });

  const running = (dates: string, last: string) =>
    read(`train,station,arrival,departure,dates,last date\nG1,A,,8:00,${dates},${last}\n,B,9:00,`);

  it('takes 9999-12-31 for no end', async () => {
    expect(variantsOf(await running('', '9999-12-31'))[0]!.calendar).toEqual({ to: '2199-12-31' });
  });

  it('reports dates that contradict the last date, and a time on a date that is none', async () => {
    expect((await running('2027-03-01', '2027-02-01')).problems).toMatchObject([
      { reason: expect.stringContaining('outside') },
    ]);
    expect((await read(list('G1,A,,2027-02-30 8:00', ',B,9:00,'))).problems).toMatchObject([
      { row: 2, reason: expect.stringContaining('2027-02-30') },
    ]);
  });

  it('does not run one number twice at once, unless told to', async () => {
    const twice = (departure: string, dates: string) =>
      `train,station,arrival,departure,dates\nG1,A,,8:00,mon\n,B,9:00\nG1,A,,${departure},${dates}\n,B,11:00`;
    expect(await read(twice('8:05', '2027-01-04'))).toMatchObject({
      trains: [],
      problems: [{ row: 4, train: 'G1', reason: expect.stringContaining('row 2') }],
    });
    for (const reading of [
      await read(twice('8:05', '2027-01-05')),
      await read(twice('10:00', 'mon')),
      await read(twice('8:05', 'mon'), { keepIdentical: 'true' }),
    ]) {
      expect(variantsOf(reading)).toHaveLength(2);
    }
  });

  it("takes the stop's column of two with one title, and other headers from --columns", async () => {
    const text =
      'Zuglauf,出发时间,站名,到站时间,出发时间,x\nC1,5:47,A,----,5:47,0\n,,B,6:27,6:29,9\n,,C,8:04,8:04,20';
    const reading = await read(text, { columns: 'train=zuglauf,km=#6' });
    expect(timesOf(reading)).toEqual(['A -05:47, B 06:27-06:29, C 08:04-']);
    expect(variantsOf(reading)[0]!.stops.map((stop) => stop.km)).toEqual([0, 9, 20]);
  });

  it.each([
    ['the arrival, from 1', [1, 1, 3]],
    ['the arrival, from 0', [0, 0, 2]],
    ['the departure', [1, 2, 3]],
  ])('counts a day column that belongs to %s', async (_, [a, b, c]) => {
    const text = `train,station,arrival,departure,day\nK1,A,-99:00,20:00,${a}\nK1,B,23:58,00:04,${b}\nK1,C,07:00,-99:00,${c}`;
    expect(timesOf(await read(text))).toEqual(['A -20:00, B 23:58-24:04, C 55:00-']);
  });

  it('counts distances that fail to grow, and drops -1', async () => {
    const reading = await read(CLEAN.replace('406', '-1').replace('06:15,,1023', '06:15,,617'));
    expect(variantsOf(reading)[0]!.stops.map((stop) => stop.km)).toEqual([0, undefined, 1023]);
    expect(noteCounts(reading)).toEqual({ 'estimated-distance': 2 });
  });

  it('closes a stop that is not in use', async () => {
    const text =
      'train,station,arrival,departure,是否开通\nC1,A,,8:00,TRUE\nC1,B,9:00,9:02,FALSE\nC1,C,10:00,,TRUE';
    expect(variantsOf(await read(text))[0]!.stops[1]).toMatchObject({
      boarding: false,
      alighting: false,
    });
  });

  it.each([
    ['11:19,11:21', '11:21,11:19', 3, 'departure 11:19 is before the time above it'],
    ['13:20', '10:20', 4, 'if it is on the next day, write 34:20'],
    ['11:19', '11.19', 3, '"11.19" is not a time'],
    ['11:19,11:21', ',', 3, '济南西 has no time'],
    ['G35,3', 'G35,2', 4, 'stop 2 is also on row 3'],
    ['G35,2', 'G35,two', 3, 'stop "two" is not a number'],
    ['406', '4,06', 3, 'more cells than the header'],
    ['G35,2,济南西', 'G35,2,', 3, 'the station is blank'],
  ])('names the row where %s is %s, and keeps the other train', async (from, to, row, reason) => {
    const reading = await read(CLEAN.replace(from, to), { filename: 'a.csv' });
    expect(reading.problems).toEqual([
      { file: 'a.csv', row, train: 'G35', reason: expect.stringContaining(reason) },
    ]);
    expect(trainsOf(reading).map((train) => train.number)).toEqual(['Z9']);
  });

  it('does not join a train whose number was forgotten to the one above', async () => {
    const { problems } = await read(list('G1,A,,8:00', ',B,9:00,', ',C,,10:00', ',D,11:00,'));
    expect(problems).toMatchObject([{ row: 4, reason: expect.stringContaining('no number') }]);
  });

  it.each<[string, string | Buffer, Record<string, string | undefined>, RegExp]>([
    ['no departure column', 'train,station,arrival\nG1,A,8:00', {}, /no departure times/],
    ['an empty departure column', list('G1,A,8:00,', 'G1,B,9:00,'), {}, /no departure times/],
    [
      'stop numbers for stations',
      'train,stop,arrival,departure\nG1,1,,8:00\nG1,2,9:00,',
      {},
      /no station names/,
    ],
    ['unknown headers', 'a,b,c\n1,2,3', {}, /has "a", "b", "c".*--columns train=HEADER/],
    ['a wrong --columns', CLEAN, { columns: 'km=miles' }, /no column for --columns km=miles/],
    [
      'no flags',
      CLEAN,
      { consist: undefined, timeZone: undefined, currency: undefined },
      /--time-zone.*--consist.*--currency/,
    ],
    ['an unknown consist', CLEAN, { consist: 'ICE4' }, /ICE4 is not known.*CR400-8/],
    ['an open quote', CLEAN.replace('济南西', '"济南西'), {}, /row 3: a quotation mark/],
    ['a header alone', header, {}, /nothing to import/],
    [
      'the wrong --encoding',
      encode(CLEAN, 'gbk'),
      { encoding: 'utf-8' },
      /line 2, is not valid utf-8/,
    ],
  ])('is refused with %s', async (_, content, query, reason) => {
    expect(await refusalOf(content, query)).toMatch(reason);
  });

  it('asks before it takes text for a one-byte character set', async () => {
    const bytes = encode(list('1,München,,8:00', '1,Köln – Süd,9:00,'), 'windows-1252');
    expect(await refusalOf(bytes)).toContain('--encoding');
    expect(timesOf(await read(bytes, { encoding: 'windows-1252' }))).toEqual([
      'München -08:00, Köln – Süd 09:00-',
    ]);
  });
});

describe('a train with several numbers', () => {
  const namesOf = async (text: string, query = {}) =>
    trainsOf(await read(text, query)).map(({ number, aliases = [] }) =>
      [number, ...aliases].join('='),
    );
  const twice = list('D34,A,,8:00', 'D34,B,9:00,', 'D31,A,,8:00', 'D31,B,9:00,');

  it('is one train when its schedules are identical, unless told otherwise', async () => {
    expect(await namesOf(twice)).toEqual(['D31=D34']);
    expect(timesOf(await read(twice))).toHaveLength(1);
    expect(await namesOf(twice, { keepIdentical: 'true' })).toEqual(['D31', 'D34']);
  });

  it.each(['C2901/C2904', 'C2901/4', 'C2901 / 2904'])('can be written %s', async (label) => {
    expect(await namesOf(list(`${label},A,,8:00`, ',B,9:00,'))).toEqual(['C2901=C2904']);
  });

  it.each([
    'train,stop,station,arrival,departure\nD31,1,A,,8:00\nD34,2,B,9:00,9:05\nD34,3,C,10:00,',
    list('D31,A,,8:00', 'D34,B,9:00,9:05', 'D34,C,10:00,'),
  ])('can change its cell on the way', async (text) => {
    expect(await namesOf(text)).toEqual(['D31=D34']);
    expect(variantsOf(await read(text))[0]!.stops.map((stop) => stop.train)).toEqual([
      undefined,
      'D34',
      undefined,
    ]);
  });

  const dated = (first: string, second: string) =>
    `train,station,arrival,departure,dates\nD1,A,,8:00,${first}\n,B,9:00,,\nD2,A,,8:00,${second}\n,B,9:00,,`;
  it.each([
    [
      '2027-01-01',
      '2027-01-02',
      ['D1', 'D2'],
      [{ dates: ['2027-01-01'] }, { dates: ['2027-01-02'] }],
    ],
    [
      '2027-01-01',
      '2027-01-01|2027-01-02',
      ['D1=D2'],
      [{ dates: ['2027-01-01'] }, { dates: ['2027-01-02'] }],
    ],
    ['2027-01-01', 'ALL', ['D1=D2'], [{}]],
    ['mon', 'tue', ['D1', 'D2'], [{ weekdays: ['mon'] }, { weekdays: ['tue'] }]],
  ])('runs once a day when listed for %s and for %s', async (first, second, names, calendars) => {
    expect(await namesOf(dated(first, second))).toEqual(names);
    expect(variantsOf(await read(dated(first, second))).map((v) => v.calendar)).toEqual(calendars);
  });

  it('is a problem when weekly calendars overlap in part', async () => {
    const { problems } = await read(dated('mon-fri', 'fri-sun'));
    expect(problems).toMatchObject([
      { train: 'D2', reason: expect.stringContaining('--keep-identical') },
    ]);
  });
});
