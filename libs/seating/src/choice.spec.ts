import fc from 'fast-check';
import { chooseSeats, Layout, meets, Occupancy, type Seat, type Wish } from '.';

const SEED = 12306;
const WHOLE_WAY = { fromStop: 0, toStop: 4 };
const second = (number: string, rows: number) => ({
  number,
  class: 'second',
  rows,
  letters: 'ABC DF',
});
const pool = new Layout([second('1', 4), second('2', 4)]);
const nameOf = (seat: Seat) => `${seat.coach}-${seat.label}`;

function freeing(isFree: (seat: Seat) => boolean) {
  const occupancy = new Occupancy(4);
  for (const seat of pool.seats) if (!isFree(seat)) occupancy.take(seat.index, WHOLE_WAY);
  return occupancy;
}

function choose(occupancy: Occupancy, wishes: (Wish | undefined)[], context = {}) {
  const travellers = wishes.map((wish) => ({ class: 'second', wish }));
  return chooseSeats({ pool, occupancy, stretch: WHOLE_WAY, start: 0, ...context }, travellers);
}

function chooseAmong(freeSeats: string, ...wishes: (Wish | undefined)[]) {
  const chosen = choose(
    freeing((seat) => freeSeats === 'all' || freeSeats.split(' ').includes(nameOf(seat))),
    wishes,
  );
  return typeof chosen === 'string' ? chosen : chosen.map(({ seat }) => nameOf(seat)).join(' ');
}

it.each([0, 0.3, 0.99])('takes the seat that fits most tightly, starting at %d', (start) => {
  const occupancy = new Occupancy(4);
  occupancy.take(3, { fromStop: 3, toStop: 4 });
  occupancy.take(17, { fromStop: 0, toStop: 1 });
  occupancy.take(17, { fromStop: 3, toStop: 4 });
  for (const wish of [undefined, { coach: '1' }]) {
    const chosen = choose(occupancy, [wish], { start, stretch: { fromStop: 1, toStop: 2 } });
    expect(chosen).toMatchObject([{ seat: { index: 17 } }]);
  }
});

it.each([
  ['side by side, across the aisle', '1-1A 1-1C 1-2F 1-3A 2-2C 2-2D', '2-2C 2-2D'],
  ['in neighbouring rows', '1-1A 1-4F 2-1A 2-3A 2-4F', '2-3A 2-4F'],
  ['in one coach', '1-4F 2-1A 2-4F', '2-1A 2-4F'],
  ['anywhere', '1-1A 2-4F', '1-1A 2-4F'],
  ['nowhere when a seat is lacking', '1-1A', 'sold-out'],
])('seats a pair %s', (_, free, expected) => {
  expect(chooseAmong(free, undefined, undefined)).toBe(expected);
});

it('gives each traveller of a mixed party a seat of their class', () => {
  const mixed = new Layout([{ ...second('1', 1), class: 'first' }, second('2', 1)]);
  const party = [{ class: 'second' }, { class: 'first' }, { class: 'second' }];
  const chosen = chooseSeats(
    { pool: mixed, occupancy: new Occupancy(4), stretch: WHOLE_WAY, start: 0 },
    party,
  );
  expect(chosen).toMatchObject(
    [5, 0, 6].map((index, traveller) => ({ traveller, seat: { index } })),
  );
});

describe('wishes', () => {
  it.each<[string, (Wish | undefined)[], string]>([
    ['all', [{ letter: 'F' }, undefined], '1-1F 1-1D'],
    ['all', [{ position: 'aisle' }, { position: 'aisle' }], '1-1C 1-1D'],
    ['all', [undefined, { coach: '2', seat: '3A' }], '2-3B 2-3A'],
    ['1-1A 1-1F', [{ position: 'window' }, { letter: 'A' }], '1-1F 1-1A'],
    ['1-1A 1-1B', [{ letter: 'A' }, { letter: 'A', required: true }], '1-1B 1-1A'],
    ['1-1B', [{ letter: 'A' }], '1-1B'],
    ['1-1B', [{ letter: 'A', required: true }], 'wish-unmet'],
  ])('among %s seats, %j gets %s', (free, wishes, expected) => {
    expect(chooseAmong(free, ...wishes)).toBe(expected);
  });

  it('meets as many as any seating could, and never refuses for an optional one', () => {
    const wish = fc.record(
      {
        letter: fc.constantFrom('A', 'C', 'F'),
        position: fc.constantFrom('window' as const, 'aisle' as const),
        coach: fc.constantFrom('1', '2'),
      },
      { requiredKeys: [] },
    );
    const mostMet = (wishes: Wish[], seats: Seat[]): number =>
      wishes.length === 0
        ? 0
        : Math.max(
            ...seats.map(
              (seat) =>
                Number(meets(seat, wishes[0])) +
                mostMet(
                  wishes.slice(1),
                  seats.filter((other) => other !== seat),
                ),
            ),
          );
    const freeSeats = fc.subarray([...pool.seats], { minLength: 4, maxLength: 7 });
    const property = fc.property(
      freeSeats,
      fc.array(wish, { minLength: 1, maxLength: 4 }),
      (free, wishes) => {
        const chosen = choose(
          freeing((seat) => free.includes(seat)),
          wishes,
        ) as { seat: Seat }[];
        const seats = chosen.map(({ seat }) => seat);
        expect(new Set(seats.filter((seat) => free.includes(seat))).size).toBe(wishes.length);
        expect(seats.filter((seat, at) => meets(seat, wishes[at]))).toHaveLength(
          mostMet(wishes, free),
        );
      },
    );
    fc.assert(property, { seed: SEED, numRuns: 300 });
  });
});

describe('seat changes', () => {
  const occupancy = freeing(() => false);
  const gaps = [
    [0, 0, 1],
    [1, 0, 2],
    [2, 1, 3],
    [3, 2, 4],
    [4, 3, 4],
  ] as const;
  for (const [seat, fromStop, toStop] of gaps) occupancy.free(seat, { fromStop, toStop });
  const partsOf = (size: number, maxSeatChanges: number) => {
    const chosen = choose(occupancy, Array(size).fill(undefined), { maxSeatChanges });
    return typeof chosen === 'string'
      ? chosen
      : chosen.map(
          (part) => `${part.traveller}:${part.seat.label}:${part.fromStop}-${part.toStop}`,
        );
  };

  it('are as few as can be', () => {
    expect(partsOf(1, 9)).toEqual(['0:1B:0-2', '0:1D:2-4']);
    expect(partsOf(2, 9)).toEqual(['0:1B:0-2', '0:1D:2-4', '1:1A:0-1', '1:1C:1-3', '1:1F:3-4']);
  });

  it('are made only when allowed, and when every leg has room', () => {
    expect([partsOf(1, 0), partsOf(2, 1), partsOf(3, 9)]).toEqual([
      'sold-out',
      'sold-out',
      'sold-out',
    ]);
  });
});
