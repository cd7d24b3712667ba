import { Layout } from '@railseat/seating';
import { checkConsist, checkDocument, checkStation, checkTrain } from './check';
import { BUILT_IN_CONSISTS } from './consists';

const [A, B, C] = [
  { station: 'A', departure: '09:56' },
  { station: 'B', arrival: '11:19', departure: '11:21' },
  { station: 'C', arrival: '25:10' },
];
const coach = { number: '1', class: 'second', rows: 2, letters: 'ABC DF' };
const sleeper = { number: '1', class: 'bed', bays: 1, levels: ['lower', 'upper'] };
const fare = { fromStop: 0, toStop: 2, class: 'second', amount: 53300 };
const head = { timeZone: 'Asia/Shanghai', currency: 'CNY' };
const variant = {
  calendar: { from: '2027-01-01' },
  stops: [A, B, C],
  coaches: [coach],
  fares: [fare],
};

const pointersOf = (result: object) => (result as any).errors?.map((error: any) => error.pointer);

describe('checkTrain', () => {
  it('gives the same train for the short and the long form, whatever the order of fields', () => {
    const short = checkTrain('G35', { ...variant, kind: 'G', ...head });
    const long = checkTrain(undefined, { variants: [variant], ...head, kind: 'G', number: 'G35' });
    expect(short).toEqual({ train: { number: 'G35', kind: 'G', ...head, variants: [variant] } });
    expect(JSON.stringify(short)).toBe(JSON.stringify(long));
  });

  it.each([
    ['/colour', { colour: 'red' }],
    ['/calendar/to', { calendar: { from: '2027-02-01', to: '2027-01-31' } }],
    ['/calendar/dates/0', { calendar: { dates: ['2027-02-29'] } }],
    ['/calendar/weekdays/0', { calendar: { weekdays: ['Monday'] } }],
    ['/stops', { stops: [A], fares: [] }],
    ['/stops', { stops: Array(129).fill(B) }],
    ['/stops/0/departure', { stops: [{ station: 'A' }, B, C] }],
    ['/stops/1/arrival', { stops: [A, { station: 'B' }, C] }],
    ['/stops/1/departure', { stops: [A, { ...B, departure: '11:18' }, C] }],
    ['/stops/2/arrival', { stops: [A, B, { ...C, arrival: '01:10' }] }],
    ['/stops/2/arrival', { stops: [A, B, { ...C, arrival: '1000:00' }] }],
    ['/stops/2/arrival', { stops: [A, B, { ...C, arrival: '12:60' }] }],
    ['/stops/2/station', { stops: [A, B, { ...C, station: 'C\u0000' }] }],
    ['/stops/2/station', { stops: [A, B, { ...C, station: '\ud800' }] }],
    ['/stops/2/timeZone', { stops: [A, B, { ...C, timeZone: 'Mars/Olympus' }] }],
    ['/coaches', { coaches: undefined }],
    ['/coaches', { consist: 'CR400-8' }],
    ['/coaches', { coaches: [{ ...coach, rows: 1001 }] }],
    ['/coaches/0', { coaches: [{ ...coach, standing: 4 }] }],
    ['/coaches/0/letters', { coaches: [{ ...coach, letters: 'AB A' }] }],
    ['/coaches/0/levels', { coaches: [{ ...sleeper, levels: ['lower', 'lower'] }] }],
    ['/fares/0/amount', { fares: [{ ...fare, amount: 0 }] }],
    ['/fares/0/amount', { fares: [{ ...fare, amount: 1.5 }] }],
    ['/fares/0/toStop', { fares: [{ ...fare, toStop: 3 }] }],
    ['/fares/0/toStop', { fares: [{ ...fare, fromStop: 2 }] }],
    ['/fares/0/class', { fares: [{ ...fare, class: 'first' }] }],
    ['/fares/1', { fares: [fare, fare] }],
    ['/fares/0/berth', { coaches: [sleeper], fares: [{ ...fare, class: 'bed', berth: 'lower' }] }],
    ['/tariff/factors/a~1b', { tariff: { rate: 46, factors: { 'a/b': 2 } } }],
  ])('points at %s in either form (case %#)', (pointer, change) => {
    const faulty = JSON.parse(JSON.stringify({ ...variant, ...change }));
    expect(pointersOf(checkTrain('G35', { ...head, ...faulty }))).toEqual([pointer]);
    const long = checkTrain('G35', { ...head, variants: [variant, faulty] });
    expect(pointersOf(long)).toEqual([`/variants/1${pointer}`]);
  });

  it.each([
    ['/timeZone', { timeZone: 'Beijing' }],
    ['/currency', { currency: 'RMB' }],
    ['/number', { number: 'G36' }],
    ['/aliases/0', { aliases: ['G35'] }],
  ])('points at %s', (pointer, change) => {
    expect(pointersOf(checkTrain('G35', { ...head, ...variant, ...change }))).toEqual([pointer]);
  });

  it.each([[undefined], [null], [[]], ['G35']])('refuses the body %j', (body) => {
    expect(pointersOf(checkTrain('G35', body))).toEqual(['']);
  });
});

it('points into a document, past its sound entries', () => {
  const train = { number: 'G35', ...head, ...variant };
  const document = {
    stations: [{ code: 'A' }],
    consists: [{ name: 'Mini', coaches: [coach], factors: { first: 2 } }],
    trains: [train, { ...train, currency: 1 }],
  };
  expect(pointersOf(checkDocument(document))).toEqual([
    '/stations/0/name',
    '/consists/0/factors/first',
    '/trains/1/currency',
  ]);
  expect(checkStation('A', { name: 'Aston' })).toEqual({ station: { code: 'A', name: 'Aston' } });
});

it.each([
  ['CR400-8', { business: 10, first: 28, second: 538 }],
  ['CR400-16', { business: 22, first: 148, second: 1023 }],
  ['25G', { 'hard-seat': 826, standing: 210, 'soft-sleeper': 36, 'hard-sleeper': 462 }],
])('has the built-in %s, with no seat named twice', (name, places) => {
  const consist = BUILT_IN_CONSISTS.get(name)!;
  const layout = new Layout(consist.coaches);
  expect(checkConsist(name, consist)).toEqual({ consist });
  expect(Object.fromEntries(layout.classes.map((c) => [c, layout.seatsOf(c).length]))).toEqual(
    places,
  );
  const names = layout.seats
    .filter((seat) => seat.label)
    .map((seat) => `${seat.coach} ${seat.label}`);
  expect(new Set(names).size).toBe(names.length);
});
