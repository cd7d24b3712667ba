import fc from 'fast-check';
import { DateTime } from 'luxon';
import { DAY_MS } from './days';
import { Draft } from './draft';
import { timetableOf } from './from-document';
import type { Timetable } from './timetable';
import { Zone } from './zone';

/** `A 09:00, B 10:00-10:05` as stops. */
function stops(route: string) {
  return route.split(', ').map((stop) => {
    const [station, arrival, departure = arrival] = stop.split(/[ -]/);
    return { station, arrival, departure };
  });
}

function train(number: string, route: string, more = {}) {
  const stock = { consist: 'CR400-8', tariff: { rate: 100 } };
  return {
    number,
    timeZone: 'Asia/Shanghai',
    currency: 'CNY',
    stops: stops(route),
    ...stock,
    ...more,
  };
}

function search(timetable: Timetable, from: string, to: string, date = '2027-01-05') {
  return timetable.journeys(timetable.stations.resolve(from), timetable.stations.resolve(to), date);
}

function times(timetable: Timetable, from: string, to: string, date?: string) {
  return search(timetable, from, to, date).map(
    ({ run, fromStop, toStop }) =>
      `${run.train} ${run.departureText(fromStop)} ${run.arrivalText(toStop)}`,
  );
}

describe('journeys', () => {
  it('come by departure, on the date of boarding, and in one direction', async () => {
    const timetable = await timetableOf({
      trains: [
        train('G1', 'B 08:00, C 09:00'),
        train('Z2', 'A 22:00, B 49:05-49:10, C 52:00'),
        train('G3', 'C 06:00, B 07:00'),
      ],
    });
    expect(times(timetable, 'B', 'C')).toEqual([
      'Z2 2027-01-05T01:10:00+08:00 2027-01-05T04:00:00+08:00',
      'G1 2027-01-05T08:00:00+08:00 2027-01-05T09:00:00+08:00',
    ]);
    const { run } = search(timetable, 'B', 'C')[0]!;
    expect([run.date, run.boardingDate(1), run.kind]).toEqual(['2027-01-03', '2027-01-05', 'Z']);
  });

  it.each([
    [{}, [3, 4, 5, 6, 7, 8, 9]],
    [{ from: '2027-01-05', to: '2027-01-07' }, [5, 6, 7]],
    [{ weekdays: ['mon', 'sat'] }, [4, 9]],
    [{ dates: ['2027-01-08'] }, [8]],
    [{ to: '2027-01-05', dates: ['2027-01-09'], except: ['2027-01-04'] }, [3, 5, 9]],
  ])('follow the calendar %j', async (calendar, days) => {
    const timetable = await timetableOf({
      trains: [train('G1', 'A 08:00, B 09:00', { calendar })],
    });
    const running = (day: number) => search(timetable, 'A', 'B', `2027-01-0${day}`).length > 0;
    expect([3, 4, 5, 6, 7, 8, 9].filter(running)).toEqual(days);
  });

  it('take the quickest way round a loop, and honour bans', async () => {
    const loop = train('L1', 'A 08:00, B 09:00, A 10:00, C 11:00');
    const banned = { ...loop, stops: loop.stops.map((s, i) => ({ ...s, boarding: i !== 2 })) };
    const stretches = (timetable: Timetable, to: string) =>
      search(timetable, 'A', to).map(({ fromStop, toStop }) => [fromStop, toStop]);
    const open = await timetableOf({ trains: [loop] });
    expect([stretches(open, 'C'), stretches(open, 'A')]).toEqual([[[2, 3]], [[0, 2]]]);
    const closed = await timetableOf({ trains: [banned] });
    expect(stretches(closed, 'C')).toEqual([[0, 3]]);
    expect(
      search(closed, 'A', 'C')[0]!.run.price({ fromStop: 2, toStop: 3 }, 'second'),
    ).toBeUndefined();
  });

  it("count from noon minus 12 hours when the clocks change, and show the stop's zone", async () => {
    const timetable = await timetableOf({
      stations: [{ code: 'CHI', name: 'Chicago', timeZone: 'America/Chicago' }],
      trains: [train('49', 'NYP 00:30, CHI 24:30, X 26:00', { timeZone: 'America/New_York' })],
    });
    expect(times(timetable, 'NYP', 'CHI', '2026-03-07')).toEqual([
      '49 2026-03-07T00:30:00-05:00 2026-03-07T23:30:00-06:00',
      '49 2026-03-07T23:30:00-05:00 2026-03-08T23:30:00-05:00',
    ]);
    expect(times(timetable, 'NYP', 'CHI', '2026-03-08')).toEqual([]);
    expect(search(timetable, 'CHI', 'X', '2026-03-07').map(({ run }) => run.date)).toEqual([
      '2026-03-07',
    ]);
  });

  it('agree with luxon about any instant in awkward zones', () => {
    const zones = [
      'Europe/Berlin',
      'Australia/Lord_Howe',
      'America/St_Johns',
      'Asia/Kathmandu',
      'UTC',
    ];
    const changes = [
      '2026-03-07',
      '2026-03-28',
      '2026-04-04',
      '2026-10-03',
      '2026-10-24',
      '2026-10-31',
    ];
    const anyCase = [
      fc.constantFrom(...zones),
      fc.constantFrom(...changes),
      fc.nat(2 * 96),
    ] as const;
    const agrees = fc.property(...anyCase, (zone, date, quarterHours) => {
      const ms = Date.parse(date) + quarterHours * 900_000;
      const local = DateTime.fromMillis(ms, { zone });
      expect(Zone.named(zone).format(ms)).toBe(local.toFormat("yyyy-MM-dd'T'HH:mm:ssZZ"));
      const day = Zone.named(zone).dayAt(ms);
      expect(day * DAY_MS).toBe(Date.parse(local.toISODate()!));
      const first = Math.min(...local.getPossibleOffsets().map((time) => time.toMillis()));
      expect(Zone.named(zone).instantMs(day, local.hour * 60 + local.minute)).toBe(first);
    });
    fc.assert(agrees, { seed: 35, numRuns: 2000 });
  });
});

describe('run ids', () => {
  const idOf = async (definition: object) =>
    search(await timetableOf({ trains: [definition] }), 'A', 'B')[0]!.run.id;

  it('last through new times and coaches, but not new stations or numbers', async () => {
    const id = await idOf(train('G35', 'A 08:00, B 09:00'));
    expect(id).toMatch(/^G35-20270105-[0-9a-v]{16}$/);
    expect(await idOf(train('G35', 'A 10:00, B 12:00', { consist: '25G' }))).toBe(id);
    expect(await idOf(train('G35', 'A 08:00, B 09:00, C 10:00'))).not.toBe(id);
    expect(await idOf(train('G 35', 'A 08:00, B 09:00'))).not.toBe(id);
  });

  it.each(['特快/一', `-${'X'.repeat(63)}`])('are short and URL-safe for %s', async (number) => {
    expect(await idOf(train(number, 'A 08:00, B 09:00'))).toMatch(/^[A-Za-z0-9][\w-]{0,63}$/);
  });

  it('have one spelling each', async () => {
    const calendar = { to: '2027-01-05' };
    const timetable = await timetableOf({
      trains: [train('G35', 'A 08:00, B 09:00', { calendar })],
    });
    const { id } = search(timetable, 'A', 'B')[0]!.run;
    expect(timetable.run(id)?.train).toBe('G35');
    const dated = (date: string) => id.replace('20270105', date);
    const others = [`${id}-0`, `${id}-1`, `${id}-1000`, `${id}\n`, id.replace('G35', 'g35'), ''];
    for (const other of [...others, dated('20270106'), dated('20261236'), dated('00000101')]) {
      expect(timetable.run(other)).toBeUndefined();
    }
  });
});

describe('prices', () => {
  const pricer = async (definition: object) => {
    const { run } = search(await timetableOf({ trains: [definition] }), 'A', 'B')[0]!;
    return (fromStop: number, toStop: number, seatClass = 'second', berth?: any) =>
      run.price({ fromStop, toStop }, seatClass, berth);
  };
  const withKm = (kms: (number | undefined)[], more = {}) => {
    const plain = train('K1', 'A 08:00, B 09:00, C 10:00, D 12:00', more);
    return { ...plain, stops: plain.stops.map((stop, index) => ({ ...stop, km: kms[index] })) };
  };

  it('take a listed fare before the tariff, and sell no class that the train lacks', async () => {
    const fares = [{ fromStop: 0, toStop: 3, class: 'second', amount: 777 }];
    const price = await pricer(withKm([0, 100, 250, 400], { fares }));
    expect([price(0, 3), price(0, 3, 'first'), price(1, 2)]).toEqual([777, 64_000, 15_000]);
    expect([price(0, 1, 'standing'), price(0, 1, 'constructor'), price(1, 1), price(0, 4)]).toEqual(
      Array(4).fill(undefined),
    );
  });

  it('sell only what is listed without a tariff', async () => {
    const fares = [{ fromStop: 0, toStop: 3, class: 'second', amount: 777 }];
    const price = await pricer(withKm([], { fares, tariff: undefined }));
    expect([price(0, 3), price(0, 2), price(0, 3, 'first')]).toEqual([777, undefined, undefined]);
  });

  it.each([
    [
      [0, 100, 90, 400],
      [100, 100, 200],
    ],
    [
      [0, 100, undefined, undefined],
      [100, 100, 200],
    ],
    [
      [undefined, undefined, 300, 300],
      [150, 150, 300],
    ],
    [
      [0, 0, 0, 0],
      [60, 60, 120],
    ],
  ])('estimate the distances %j from running times', async (kms, legs) => {
    const price = await pricer(withKm(kms));
    expect([price(0, 1), price(1, 2), price(2, 3)]).toEqual(legs.map((length) => length * 100));
  });

  it('are never zero', async () => {
    const price = await pricer(train('K1', 'A 08:00, B 08:00', { tariff: { rate: 0.001 } }));
    expect(price(0, 1)).toBe(1);
  });

  it('differ by berth', async () => {
    const fares = [{ fromStop: 0, toStop: 1, class: 'hard-sleeper', berth: 'lower', amount: 9000 }];
    const price = await pricer(withKm([0, 100], { consist: '25G', fares }));
    const levels = ['lower', 'middle', 'upper', undefined];
    expect(levels.map((berth) => price(0, 1, 'hard-sleeper', berth))).toEqual([
      9000, 5300, 5100, 5100,
    ]);
    expect(price(0, 1, 'soft-sleeper', 'middle')).toBeUndefined();
  });
});

describe('stations', () => {
  const stations = [
    { code: '北京', name: '北京', city: '北京' },
    { code: 'VNP', name: '北京南', city: '北京', aliases: ['VNP:1'] },
    { code: 'CUW', name: '重庆北' },
    { code: 'SPG', name: 'Springfield' },
    { code: 'SPI', name: 'Springfield' },
    { code: 'ZRH', name: 'Zürich HB' },
  ];
  const codes = (found: readonly { code: string }[]) => found.map((station) => station.code);

  it.each([
    ['VNP:1', false, ['VNP']],
    ['vnp', false, ['VNP']],
    ['北京', false, ['北京', 'VNP']],
    ['北京', true, ['北京']],
    ['Springfield', false, ['SPG', 'SPI']],
    ['zurich hb', false, ['ZRH']],
    ['Bei Jing', false, ['北京', 'VNP']],
    ['beijing', true, ['北京']],
    ['chongqingbei', false, ['CUW']],
    ['bjn', false, ['VNP']],
    ['?', false, []],
  ])('resolve %s (exact: %s)', async (text, exact, expected) => {
    expect(codes((await timetableOf({ stations })).stations.resolve(text, { exact }))).toEqual(
      expected,
    );
  });

  it('are suggested from the start of any spelling', async () => {
    const found = (await timetableOf({ stations })).stations;
    expect(codes(found.suggest('beij', 5))).toEqual(['北京', 'VNP']);
    expect(codes(found.suggest('bj', 1))).toEqual(['北京']);
    expect(codes(found.suggest('南', 5))).toEqual(['VNP']);
  });

  it('must be given by code when they share a name', async () => {
    const trains = [train('1', 'VNP 08:00, Springfield 09:00')];
    await expect(timetableOf({ stations, trains })).rejects.toThrow('SPG, SPI');
  });

  it('keep their codes when files merge into them', async () => {
    const draft = new Draft(
      await timetableOf({ stations, trains: [train('1', '北京南 08:00, 宁波 09:00')] }),
    );
    draft.stations.merge({ code: '北京南', name: '北京南' }, false);
    draft.stations.merge({ code: 'VNP', name: 'VNP' }, false);
    draft.stations.merge({ code: '重庆北', name: '重庆北', city: '重庆' }, false);
    draft.stations.merge({ code: 'NGH', name: '宁波' }, false);
    expect([...draft.changes.stations.values()]).toEqual([
      { code: 'CUW', name: '重庆北', city: '重庆' },
      { code: '宁波', name: '宁波', aliases: ['NGH'] },
    ]);
  });
});

it('leaves a revision as it was when the next is built', async () => {
  const first = await timetableOf({ trains: [train('G1', 'A 08:00, B 09:00')] });
  const stations = [{ code: 'B', name: 'Bath', timeZone: 'UTC' }];
  const second = await timetableOf({ stations, trains: [train('G2', 'A 10:00, B 11:00')] }, first);
  expect(times(first, 'A', 'B')).toEqual([
    'G1 2027-01-05T08:00:00+08:00 2027-01-05T09:00:00+08:00',
  ]);
  expect(times(second, 'A', 'Bath')).toEqual([
    'G1 2027-01-05T08:00:00+08:00 2027-01-05T01:00:00+00:00',
    'G2 2027-01-05T10:00:00+08:00 2027-01-05T03:00:00+00:00',
  ]);
});

it('gives a number to one train only', async () => {
  const base = await timetableOf({
    trains: [train('D31', 'A 08:00, B 09:00', { aliases: ['D34'] })],
  });
  const adding = (more: object) =>
    timetableOf({ trains: [train('D9', 'A 08:00, B 09:00', more)] }, base);
  await expect(adding({ number: 'D34' })).rejects.toThrow('D34 is an alias of D31');
  await expect(adding({ aliases: ['D31'] })).rejects.toThrow('D31 is a train of its own');
});
