import fc from 'fast-check';
import { countAllPairs, countFree, Layout, Occupancy } from '.';

const SEED = 12306;
const stretch = (fromStop: number, toStop: number) => ({ fromStop, toStop });
const second = (number: string, rows: number) => ({
  number,
  class: 'second',
  rows,
  letters: 'ABC DF',
});

describe('Layout', () => {
  it('runs rows on through the sections of a coach', () => {
    const { seats } = new Layout([
      { number: '1', class: 'business', rows: 1, letters: 'A F' },
      { number: '1', class: 'first', rows: 1, letters: 'AC DF' },
    ]);
    expect(seats.map((seat) => seat.label)).toEqual(['1A', '1F', '2A', '2C', '2D', '2F']);
    expect(seats.slice(2).map((seat) => seat.position)).toEqual([
      'window',
      'aisle',
      'aisle',
      'window',
    ]);
  });

  it('numbers seats and berths, and leaves standing places unnamed', () => {
    const { seats } = new Layout([
      { number: '1', class: 'hard-seat', seats: 3, letters: 'A F' },
      { number: '1', class: 'standing', standing: 1 },
      { number: '2', class: 'soft-sleeper', bays: 1, levels: ['lower', 'upper'] },
    ]);
    expect(seats.map((seat) => seat.label)).toEqual([
      ...['1', '2', '3', null],
      ...['1-lower', '1-upper', '2-lower', '2-upper'],
    ]);
  });
});

describe('Occupancy', () => {
  it.each([1, 7, 8, 9, 32, 33, 64, 118, 127])('agrees with plain sets on %i legs', (legs) => {
    const { seats } = new Layout([second('1', 14)]);
    const stops = fc.uniqueArray(fc.nat(legs), { minLength: 2, maxLength: 2 });
    const stretches = stops.map((pair) => stretch(Math.min(...pair), Math.max(...pair)));
    const steps = fc.array(fc.tuple(fc.boolean(), fc.integer({ min: 60, max: 67 }), stretches));
    const property = fc.property(steps, stretches, (changes, wanted) => {
      const occupancy = new Occupancy(legs);
      const taken = seats.map(() => new Array<boolean>(legs).fill(false));
      for (const [take, seat, legsOf] of changes) {
        occupancy[take ? 'take' : 'free'](seat, legsOf);
        taken[seat]!.fill(take, legsOf.fromStop, legsOf.toStop);
      }
      const slacks = taken.map((mask) => {
        if (mask.slice(wanted.fromStop, wanted.toStop).includes(true)) return -1;
        const before = [...mask.slice(0, wanted.fromStop).reverse(), true].indexOf(true);
        return before + [...mask.slice(wanted.toStop), true].indexOf(true);
      });
      const free = slacks.filter((slack) => slack >= 0).length;
      expect(seats.map((seat) => occupancy.slack(seat.index, wanted))).toEqual(slacks);
      expect(countFree(occupancy, seats, wanted)).toBe(free);
      expect(countAllPairs(occupancy, seats)(wanted)).toBe(free);
    });
    fc.assert(property, { seed: SEED, numRuns: 60 });
  });

  it('leaves the pages that it was given unchanged', () => {
    const masks = new Uint8Array(64);
    const occupancy = new Occupancy(4, [{ page: 0, masks }]);
    occupancy.take(1, stretch(1, 3));
    expect(masks[1]).toBe(0);
    expect(occupancy.changedPages.get(0)![1]).toBe(0b0110);
  });

  it('counts the seats that a cut-off page lacks as taken', () => {
    const occupancy = new Occupancy(4, [{ page: 0, masks: new Uint8Array(2) }]);
    occupancy.take(0, stretch(0, 1));
    expect([1, 2].map((seat) => occupancy.isFree(seat, stretch(0, 4)))).toEqual([true, false]);
  });
});
