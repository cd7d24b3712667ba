import { Calendar, dayOf } from '@railseat/timetable';
import {
  noteCounts,
  read,
  refusalOf,
  timesOf,
  trainsOf,
  variantsOf,
  zip,
} from '../../../../test/support/timetable-files';

const STOP_TIMES =
  'trip_id,stop_sequence,stop_id,arrival_time,departure_time,pickup_type,drop_off_type,shape_dist_traveled';
const CALENDAR =
  'service_id,monday,tuesday,wednesday,thursday,friday,saturday,sunday,start_date,end_date';

const FEED = {
  'agency.txt': 'agency_name,agency_timezone\nNorthern,America/New_York',
  'stops.txt': `stop_id,stop_name,stop_lat,stop_lon,location_type,parent_station,stop_timezone,zone_id
A,Alder,40,-80,1,,,
A1,Alder 1,40,-80,0,A,Europe/Paris,1
A2,Alder 2,40,-80,0,A,,1
AX,Alder exit,40,-80,2,A,,
B,Springfield,41,-80,,,,2
C,Springfield,42,-80,,,America/Chicago,3
D,Bus stop,42,-81,,,,`,
  'routes.txt':
    'route_id,route_short_name,route_long_name,route_type\nr,S1,Night line,102\nb,9,Shuttle,3',
  'trips.txt': 'route_id,service_id,trip_id,trip_short_name\nr,week,t1,48\nb,week,t2,900',
  'calendar.txt': `${CALENDAR}\nweek,1,1,1,1,1,0,0,20270101,20271231`,
  'calendar_dates.txt':
    'service_id,date,exception_type\nweek,20270104,2\nweek,20270109,1\nfair,20270301,1',
  'stop_times.txt': `${STOP_TIMES}
t1,30,C,26:00:30,26:00:30,,,
t1,0,A1,22:00:00,22:00:00,,,
t1,7,B,23:50:00,24:05:00,1,0,
t2,1,C,8:00:00,8:00:00,,,
t2,2,D,9:00:00,9:00:00,,,`,
};
const feed = (changes: Record<string, string | undefined> = {}) => zip({ ...FEED, ...changes });
const calling = (...rows: string[]) => feed({ 'stop_times.txt': [STOP_TIMES, ...rows].join('\n') });

describe('a GTFS feed', () => {
  it('becomes trains and stations, without its buses', async () => {
    const reading = await read(feed(), { currency: 'USD', timeZone: undefined });
    expect(trainsOf(reading)).toEqual([
      {
        number: '48',
        timeZone: 'America/New_York',
        currency: 'USD',
        variants: [
          {
            calendar: {
              from: '2027-01-01',
              to: '2027-12-31',
              weekdays: ['mon', 'tue', 'wed', 'thu', 'fri'],
              dates: ['2027-01-09'],
              except: ['2027-01-04'],
            },
            stops: [
              { station: 'A', departure: '22:00' },
              { station: 'B', arrival: '23:50', departure: '24:05', boarding: false },
              { station: 'C', arrival: '26:00:30' },
            ],
            consist: 'CR400-8',
            tariff: { rate: 46 },
          },
        ],
      },
    ]);
    expect(reading.trains[0]!.variants).toEqual([{ trip: 't1', rows: [3, 4, 2] }]);
    expect(reading.stations.map(({ definition }) => definition)).toEqual([
      { code: 'A', name: 'Alder', timeZone: 'America/New_York', aliases: ['A1', 'A2'] },
      { code: 'B', name: 'Springfield', timeZone: 'America/New_York' },
      { code: 'C', name: 'Springfield', timeZone: 'America/Chicago' },
    ]);
    expect(noteCounts(reading)).toEqual({
      'not-rail': 1,
      'train-column': 1,
      'priced-by-time': 1,
      'unread-field': 3,
    });
  });

  it('may lie in a folder beside __MACOSX, and names the files that are not read', async () => {
    const files = Object.entries({ ...FEED, 'transfers.txt': 'x' }).flatMap(([name, text]) => [
      [`gtfs/${name}`, `\uFEFF${text.replaceAll('\n', '\r\n')}`],
      [`__MACOSX/gtfs/._${name}`, '\0\x05'],
    ]);
    const reading = await read(zip(Object.fromEntries(files)));
    expect(trainsOf(reading)).toEqual(trainsOf(await read(feed())));
    expect(reading.notes).toContainEqual({
      code: 'unsupported',
      count: 1,
      message: expect.stringContaining('gtfs/transfers.txt'),
    });
  });

  const twoTrips = (trips: string, changes = {}) =>
    feed({
      'trips.txt': trips,
      'routes.txt':
        'route_id,route_short_name,route_long_name,route_type\nr,S1,ICE 5,2\nb,S1,ICE 7,2',
      ...changes,
    });
  it.each([
    [
      'trip_headsign',
      'route_id,service_id,trip_id,trip_headsign\nr,week,t1,6103\nb,week,t2,6104',
      {},
      ['6103', '6104'],
    ],
    [
      'route_long_name',
      'route_id,service_id,trip_id,trip_headsign\nr,week,t1,Alder\nb,week,t2,Birch',
      {},
      ['ICE 5', 'ICE 7'],
    ],
    ['trip_id', 'route_id,service_id,trip_id\nr,week,t1\nr,week,t2', {}, ['t1', 't2']],
    [
      'trip_short_name, twice on a date',
      'route_id,service_id,trip_id,trip_short_name\nr,week,t1,5\nr,week,t2,5',
      {},
      ['5'],
    ],
    ['--train-column', FEED['trips.txt'], { trainColumn: 'route_short_name' }, ['S1']],
  ])('takes numbers from %s', async (_, trips, query, numbers) => {
    const reading = await read(twoTrips(trips), query);
    expect(trainsOf(reading).map(({ number }) => number)).toEqual(numbers);
    expect(variantsOf(reading)).toHaveLength(2);
  });

  it('names the columns that have values and are not used', async () => {
    const trips = 'route_id,service_id,trip_id,block_id,shape_id\nr,week,t1,7,\nb,week,t2,,';
    const { notes } = await read(twoTrips(trips));
    const { message } = notes.find(({ code }) => code === 'unread-field')!;
    expect(message).toContain('block_id in trips.txt');
    expect(message).not.toMatch(/shape_id|service_id/);
  });

  it.each([
    ['week', {}, 1],
    ['some', {}, 1],
    ['more', {}, 2],
    ['week', { keepIdentical: 'true' }, 2],
  ])(
    'runs a trip once a day when a copy has the service %s, with %j',
    async (service, query, count) => {
      const rows = ['t1', 't2'].map((id) => `${id},1,B,8:00:00,8:00:00\n${id},2,C,9:00:00,9:00:00`);
      const bytes = feed({
        'trips.txt': `route_id,service_id,trip_id,trip_short_name\nr,week,t1,5\nr,${service},t2,5`,
        'calendar_dates.txt':
          'service_id,date,exception_type\nsome,20270105,1\nmore,20270105,1\nmore,20270109,1',
        'stop_times.txt': [STOP_TIMES, ...rows].join('\n'),
      });
      const calendars = variantsOf(await read(bytes, query)).map((v) => new Calendar(v.calendar));
      const runsOn = (date: string) => calendars.filter((days) => days.has(dayOf(date))).length;
      expect(calendars).toHaveLength(count);
      expect(runsOn('2027-01-05')).toBe('keepIdentical' in query ? 2 : 1);
      expect(runsOn('2027-01-09')).toBe(service === 'more' ? 1 : 0);
    },
  );

  it('takes a service from 1900 to 9999 for one without ends', async () => {
    const calendar = `${CALENDAR}\nweek,1,1,1,1,1,1,1,19000101,99991231`;
    expect(variantsOf(await read(feed({ 'calendar.txt': calendar })))).toMatchObject([
      { calendar: { from: '1970-01-01', to: '2199-12-31' } },
    ]);
  });

  it('needs only calendar_dates.txt, and skips a trip that never runs', async () => {
    const dates =
      'service_id,date,exception_type\nfair,20270302,1\nfair,20270301,1\noff,20270301,2';
    const reading = await read(
      twoTrips('route_id,service_id,trip_id\nr,fair,t1\nr,off,t2', {
        'calendar.txt': undefined,
        'calendar_dates.txt': dates,
      }),
    );
    expect(variantsOf(reading).map((v) => v.calendar)).toEqual([
      { dates: ['2027-03-01', '2027-03-02'] },
    ]);
    expect(noteCounts(reading)['never-runs']).toBe(1);
  });

  it.each([
    ['evenly', ['', '', ''], '09:00'],
    ['by distance', ['0', '60', '240'], '08:30'],
  ])('estimates a blank time %s', async (_, [a, b, c], time) => {
    const bytes = calling(
      `t1,1,A1,8:00:00,8:00:00,,,${a}`,
      `t1,2,B,,,,,${b}`,
      `t1,3,C,10:00:00,,,,${c}`,
    );
    expect(timesOf(await read(bytes))).toEqual([`A -08:00, B ${time}-${time}, C 10:00-`]);
  });

  it.each([
    [120, {}, 120],
    [120_000, {}, 120],
    [75, {}, 120.701],
    [7, {}, undefined],
    [7, { distanceUnit: 'km' }, 7],
  ])(
    'takes a distance of %d between stops 111 km apart, with %j, as %s km',
    async (distance, query, km) => {
      const bytes = calling('t1,1,A1,8:00:00,8:00:00,,,0', `t1,2,B,9:00:00,9:00:00,,,${distance}`);
      expect(variantsOf(await read(bytes, query))[0]!.stops[1]!.km).toBe(km);
    },
  );

  it('repeats a trip by frequencies.txt, up to but not at end_time', async () => {
    const frequencies = 'trip_id,start_time,end_time,headway_secs\nt1,6:00:00,7:00:00,1800';
    expect(timesOf(await read(feed({ 'frequencies.txt': frequencies })))).toEqual([
      'A -06:00, B 07:50-08:05, C 10:00:30-',
      'A -06:30, B 08:20-08:35, C 10:30:30-',
    ]);
  });

  it('prices each pair by the cheapest fare that fits its zones', async () => {
    const bytes = feed({
      'fare_attributes.txt':
        'fare_id,price,currency_type\nnear,3.75,USD\nany,9,USD\nvia,7,USD\nbus,1,USD\nshort,2,USD',
      'fare_rules.txt':
        'fare_id,route_id,origin_id,destination_id,contains_id\nnear,r,1,2,\nvia,,,,1\nvia,,,,2\nvia,,,,3\nbus,b,,,\nshort,,,,2',
    });
    const reading = await read(bytes, { currency: undefined, rate: undefined });
    const fares = variantsOf(reading)[0]!.fares!;
    const pricesOf = (name: string) =>
      fares.filter((f) => f.class === name).map((f) => `${f.fromStop}-${f.toStop} ${f.amount}`);
    expect(trainsOf(reading)[0]!.currency).toBe('USD');
    expect(pricesOf('second')).toEqual(['0-1 375', '0-2 700', '1-2 900']);
    expect(pricesOf('first')).toEqual(['0-1 600', '0-2 1120', '1-2 1440']);
    expect(variantsOf(await read(bytes, { ignoreFares: 'true' }))[0]!.fares).toBeUndefined();
  });

  it.each([
    ['t1,2,X,9:00:00,9:00:00', 'stop_id "X" is not in stops.txt'],
    ['t1,2,B,9am,9am', '"9am" is not a time'],
    ['t1,1,B,9:00:00,9:00:00', 'stop_sequence 1 appears twice'],
    ['t1,2,B,,', 'first and last stops need a time'],
  ])('reports the row %s', async (row, reason) => {
    const reading = await read(calling('t1,1,A1,8:00:00,8:00:00', row));
    expect(reading.problems).toEqual([
      { file: 'stop_times.txt', row: 3, train: '48', reason: expect.stringContaining(reason) },
    ]);
    expect(reading.trains).toEqual([]);
  });

  it('reports a fare rule whose fare is missing', async () => {
    const { problems } = await read(feed({ 'fare_rules.txt': 'fare_id,route_id\nlost,r' }));
    expect(problems).toMatchObject([{ file: 'fare_rules.txt', row: 2 }]);
  });

  it('blames a trip for its unreadable service', async () => {
    const { problems } = await read(
      feed({ 'calendar_dates.txt': 'service_id,date,exception_type\nweek,20270230,2' }),
    );
    expect(problems).toMatchObject([
      { file: 'trips.txt', row: 2, reason: expect.stringContaining('calendar_dates.txt, row 2') },
    ]);
  });

  it.each<[string, Record<string, string | undefined>, RegExp]>([
    [
      'only buses',
      { 'routes.txt': 'route_id,route_type\nr,3\nb,714' },
      /no rail trips.*1 by bus, route_type 3; 1 by bus, route_type 714/,
    ],
    [
      'no calendar',
      { 'calendar.txt': undefined, 'calendar_dates.txt': undefined },
      /no calendar.txt or calendar_dates.txt/,
    ],
    ['no zone', { 'agency.txt': undefined }, /--time-zone/],
    [
      'a column missing',
      { 'trips.txt': 'route_id,trip_id\nr,t1' },
      /trips.txt has no service_id column/,
    ],
    [
      'endless frequencies',
      { 'frequencies.txt': 'trip_id,start_time,end_time,headway_secs\nt1,0:00:00,999:00:00,1' },
      /past the limit/,
    ],
  ])('is refused with %s', async (_, changes, reason) => {
    expect(await refusalOf(feed(changes), { timeZone: undefined })).toMatch(reason);
  });
});
