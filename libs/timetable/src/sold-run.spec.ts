import fc from 'fast-check';
import { checkTrain } from './check';
import { noChanges } from './contents';
import { Draft } from './draft';
import type { Run } from './run';
import { type Booking, isUntouched, judge } from './sold-run';
import { Succession } from './succession';
import { Timetable } from './timetable';

const DATE = '2027-01-05';
const NOW_MS = Date.parse('2027-01-02T00:00Z');

const coach = (number: string, rows = 1, seatClass = 'second') => ({
  number,
  class: seatClass,
  rows,
  letters: 'AF',
});

/** `A 09:00, !B 10:00` as a variant. `!` bans boarding. */
function variant(route: string, more = {}) {
  const stops = route.split(', ').map((stop) => {
    const [station, time] = stop.replace('!', '').split(' ');
    return { station, arrival: time, departure: time, boarding: !stop.startsWith('!') };
  });
  return { stops, coaches: [coach('1'), coach('2')], tariff: { rate: 1 }, ...more };
}

function train(names: string, ...variants: (string | object)[]) {
  const [number, ...aliases] = names.split('/');
  const long = variants.map((one) => (typeof one === 'string' ? variant(one) : one));
  return { number, aliases, timeZone: 'UTC', currency: 'EUR', variants: long };
}

/** A timetable with sales, changed the way that the service changes it. */
class Railway {
  timetable = Timetable.EMPTY;
  readonly bookings = new Map<string, Booking[]>();

  static async with(...trains: object[]) {
    const railway = new Railway();
    await railway.replace(trains);
    return railway;
  }

  search(from: string, to: string, date = DATE) {
    const { stations } = this.timetable;
    return this.timetable.journeys(stations.resolve(from), stations.resolve(to), date);
  }

  sell(from: string, to: string, { nth = 0, seat = 0, date = DATE } = {}) {
    const { run, fromStop, toStop } = this.search(from, to, date)[nth]!;
    const booking = { orderId: 'order', holdId: 'order', fromStop, toStop, seats: [seat] };
    this.bookings.set(run.id, [...(this.bookings.get(run.id) ?? []), booking]);
    return run.id;
  }

  /** Gives the reasons for a refusal, or else what changed on sold runs. */
  async replace(trains: object[], nowMs = NOW_MS) {
    const before = this.timetable;
    const draft = new Draft(before);
    for (const number of before.trains.keys()) draft.removeTrain(number);
    for (const one of trains) {
      expect(draft.putTrain((checkTrain(undefined, one) as any).train)).toBeUndefined();
    }
    const after = await before.with(draft.changes, before.revision + 1);
    const succession = new Succession(before, after);
    const pins = noChanges();
    const verdicts = [...this.bookings].flatMap(([id, bookings]) => {
      const run = before.run(id)!;
      if (isUntouched(run, succession.of(run))) return [];
      const verdict = judge({ run, soldAs: run.train, bookings }, succession.of(run), nowMs);
      pins.pins.set(id, verdict.pin ?? null);
      return verdict;
    });
    const refused = verdicts.flatMap(({ stranded }) => stranded.map(({ reason }) => reason));
    if (refused.length > 0) return { refused };
    this.timetable = await after.with(pins, after.revision);
    return { changes: verdicts.flatMap(({ changes }) => changes) };
  }

  run(id: string) {
    return this.timetable.run(id)!;
  }

  offers(from: string, to: string, date = DATE) {
    return this.search(from, to, date).map(({ run, fromStop }) => [
      run.id,
      run.departureText(fromStop).slice(11, 16),
    ]);
  }
}

const ABC = 'A 08:00, B 09:00, C 10:00';
const seatName = (run: Run, index: number) =>
  `${run.layout.seat(index).coach}-${run.layout.seat(index).label}`;

it('applies a new time to a sold run without pinning it', async () => {
  const railway = await Railway.with(train('G1', ABC));
  const id = railway.sell('A', 'C');
  expect(await railway.replace([train('G1', 'A 21:30, B 22:00, C 23:00')])).toEqual({
    changes: ['times'],
  });
  expect(railway.offers('A', 'C')).toEqual([[id, '21:30']]);
  expect(railway.timetable.pins.size).toBe(0);
});

it.each([
  ['G1 would no longer run on 2027-01-05', []],
  [
    'G1 would no longer run on 2027-01-05',
    [train('G1', variant(ABC, { calendar: { except: [DATE] } }))],
  ],
  ['G1 would no longer run on 2027-01-05', [train('G2', ABC)]],
  ['G1 would no longer call at B on this journey', [train('G1', 'A 08:00, C 10:00')]],
  ['G1 would no longer call at B on this journey', [train('G1', 'A 08:00, C 09:00, B 10:00')]],
  ['G1 would not allow boarding at B', [train('G1', 'A 08:00, !B 09:00, C 10:00')]],
  [
    'Coach 2 would no longer have the seat 1F (second)',
    [train('G1', variant(ABC, { coaches: [coach('1', 2)] }))],
  ],
  [
    'Coach 2 would no longer have the seat 1F (second)',
    [train('G1', variant(ABC, { coaches: [coach('2', 1, 'first')] }))],
  ],
  ['G1 would also be on sale as G4', [train('G1', ABC), train('G4', ABC)]],
])('refuses because %s (case %#)', async (reason, trains) => {
  const railway = await Railway.with(train('G1/G4', ABC));
  railway.sell('B', 'C', { seat: 3 });
  expect(await railway.replace(trains)).toEqual({ refused: [reason] });
});

it('keeps the id and the stop indexes when stops come and go, until they are as they were', async () => {
  const railway = await Railway.with(train('G1', ABC));
  const id = railway.sell('A', 'C');
  await railway.replace([train('G1', 'X 07:00, A 08:10, Y 09:00, C 10:00')]);
  const run = railway.run(id);
  expect(run.stops.map(({ station }) => station.code)).toEqual(['A', 'B', 'C']);
  expect(run.price({ fromStop: 0, toStop: 2 }, 'second')).toBe(110);
  expect(run.price({ fromStop: 0, toStop: 1 }, 'second')).toBeUndefined();
  expect(railway.offers('A', 'C')).toEqual([[id, '08:10']]);
  expect([railway.offers('A', 'B'), railway.offers('X', 'C')]).toEqual([[], []]);

  const tomorrows = railway.search('X', 'C', '2027-01-06')[0]!.run.id;
  expect(railway.timetable.run(tomorrows.replace('20270106', '20270105'))).toBeUndefined();

  await railway.replace([train('G1', ABC)]);
  expect(railway.offers('A', 'B')).toEqual([[id, '08:00']]);
  expect(railway.timetable.pins.size).toBe(0);
});

it('keeps sold seats at their indexes, and sells exactly the new coaches', async () => {
  const railway = await Railway.with(train('G1', ABC));
  const id = railway.sell('A', 'C', { seat: 3 });
  const forSale = () =>
    railway
      .run(id)
      .layout.seatsOf('second')
      .map(({ index }) => seatName(railway.run(id), index));
  await railway.replace([train('G1', variant(ABC, { coaches: [coach('2')] }))]);
  expect([seatName(railway.run(id), 3), forSale()]).toEqual(['2-1F', ['2-1A', '2-1F']]);
  await railway.replace([train('G1', variant(ABC, { coaches: [coach('0', 2), coach('2')] }))]);
  expect(seatName(railway.run(id), 3)).toBe('2-1F');
  expect(forSale()).toEqual(['0-1A', '0-1F', '0-2A', '0-2F', '2-1A', '2-1F']);
});

it('tells sister runs apart when they are reordered, added and removed', async () => {
  const [early, late] = ['A 06:00, B 07:00, C 08:00', 'A 18:00, B 19:00, C 20:00'];
  const railway = await Railway.with(train('G1', ABC, late));
  const id = railway.sell('A', 'C');
  expect(await railway.replace([train('G1', late, ABC)])).toEqual({ changes: [] });
  expect(await railway.replace([train('G1', late)])).toHaveProperty('refused');

  await railway.replace([train('G1', early, late, ABC)]);
  const earlyId = railway.sell('A', 'C');
  await railway.replace([train('G1', early, ABC)]);
  expect(railway.offers('A', 'C')).toEqual([
    [earlyId, '06:00'],
    [id, '08:00'],
  ]);
  expect(railway.run(earlyId).departureText(0)).toContain('T06:00');
});

it('keeps each of a frequent service with its own run when all are delayed', async () => {
  const every20Minutes = (delay: number) =>
    Array.from({ length: 72 }, (_, n) => {
      const time = (minutes: number) => `${Math.floor(n / 3)}:${(n % 3) * 20 + 10 + minutes}`;
      return `A ${time(delay)}, B ${time(delay + 4)}`;
    });
  const railway = await Railway.with(train('S1', ...every20Minutes(0)));
  const ids = Array.from({ length: 72 }, (_, nth) => railway.sell('A', 'B', { nth }));
  await railway.replace([train('S1', ...every20Minutes(5).reverse())]);
  expect(railway.offers('A', 'B').map(([id]) => id)).toEqual(ids);
});

it('follows a train to its other number, and merges no two sold runs', async () => {
  const railway = await Railway.with(train('D31/D34', ABC), train('D7', ABC));
  const id = railway.sell('A', 'C');
  expect(await railway.replace([train('D34/D31', ABC), train('D7', ABC)])).toEqual({
    changes: ['number'],
  });
  expect(railway.run(id).train).toBe('D34');
  expect(railway.search('A', 'C').map(({ run }) => run.train)).toEqual(['D34', 'D7']);
  railway.sell('A', 'C', { nth: 1 });
  expect(await railway.replace([train('D34/D7', ABC)])).toEqual({
    refused: ['D7 would no longer run on 2027-01-05'],
  });
});

it('follows a train whose start moves across midnight', async () => {
  const railway = await Railway.with(train('Z1', 'A 23:50, B 30:00, C 31:00'));
  const id = railway.sell('B', 'C');
  await railway.replace([train('Z1', 'A 00:10, B 06:05, C 07:00')]);
  expect(railway.offers('B', 'C')).toEqual([[id, '06:05']]);
  const [[dayBefore]] = railway.offers('B', 'C', '2027-01-04') as [[string]];
  expect(railway.run(dayBefore).departureText(1)).toBe('2027-01-04T06:05:00+00:00');
});

it('lets a finished run block nothing, and keeps it as it ran', async () => {
  const railway = await Railway.with(train('G1', ABC));
  const id = railway.sell('A', 'C');
  expect(await railway.replace([], Date.parse('2027-01-05T10:00Z'))).toEqual({ changes: [] });
  expect(railway.run(id).arrivalText(2)).toBe('2027-01-05T10:00:00+00:00');
});

it('never moves a ticket or offers a train twice, whatever the edits and sales', async () => {
  const anyVariant = fc.record({
    hour: fc.integer({ min: 0, max: 23 }),
    stations: fc.subarray(['A', 'B', 'C', 'D'], { minLength: 3 }),
    coaches: fc.shuffledSubarray(['1', '2', '3'], { minLength: 2 }),
  });
  const anyStep = fc.record({
    names: fc.constantFrom('G1/G2', 'G2/G1'),
    variants: fc.array(anyVariant, { minLength: 1, maxLength: 3 }),
    pick: fc.nat(),
  });
  const seen = { pinned: 0, refused: 0 };
  const holds = fc.asyncProperty(fc.array(anyStep, { minLength: 6 }), async (steps) => {
    const railway = new Railway();
    const promises: [() => unknown, unknown][] = [];
    for (const { names, variants, pick } of steps) {
      const routes = variants.map(({ hour, stations, coaches }) =>
        variant(stations.map((code, i) => `${code} ${hour}:${i}0`).join(', '), {
          coaches: coaches.map((n) => coach(n)),
        }),
      );
      if ('refused' in (await railway.replace([train(names, ...routes)]))) seen.refused++;
      seen.pinned += railway.timetable.pins.size;
      for (const [now, atSale] of promises) expect(now()).toEqual(atSale);

      const { variants: stored } = railway.timetable.train('G1')!.definition;
      const all = railway.timetable.stations.suggest('', 9);
      const offered = railway.timetable.journeys(all, all, DATE);
      const ids = new Set(offered.map(({ run }) => run.id));
      expect(ids.size).toBe(stored.length);
      for (const { run } of offered) expect(railway.run(run.id).route).toBe(run.route);

      const { run, fromStop, toStop } = offered[pick % offered.length]!;
      const seats = run.layout.seatsOf('second');
      const { index } = seats[pick % seats.length]!;
      const booking = { orderId: 'order', holdId: 'order', fromStop, toStop, seats: [index] };
      railway.bookings.set(run.id, [...(railway.bookings.get(run.id) ?? []), booking]);
      const ticket = () => {
        const now = railway.run(run.id);
        const [from, to] = [now.stops[fromStop]!, now.stops[toStop]!];
        return [
          from.station.code,
          from.boarding,
          to.station.code,
          to.alighting,
          seatName(now, index),
        ];
      };
      promises.push([ticket, ticket()]);
    }
  });
  await fc.assert(holds, { seed: 35, numRuns: 100 });
  expect(Math.min(seen.pinned, seen.refused)).toBeGreaterThan(30);
});
