import type { Coach } from '@railseat/seating';
import type { ConsistDefinition } from './definition';

const ROWS = { business: 'AC F', first: 'AC DF', second: 'ABC DF' } as const;

/** Full rows of a class, and then a short row with the letters of `shortRow`. */
function lettered(
  coach: number,
  seatClass: keyof typeof ROWS,
  rows: number,
  shortRow?: string,
): Coach[] {
  const section = { number: `${coach}`, class: seatClass };
  const full = { ...section, rows, letters: ROWS[seatClass] };
  return shortRow ? [full, { ...section, rows: 1, letters: shortRow }] : [full];
}

const secondClass = (...coaches: number[]): Coach[] =>
  coaches.flatMap((coach) => lettered(coach, 'second', 18));

const HIGH_SPEED_FACTORS = { business: 3.5, first: 1.6, second: 1 };

const CR400_8: ConsistDefinition = {
  name: 'CR400-8',
  coaches: [
    ...lettered(1, 'business', 1, 'A F'),
    ...lettered(1, 'first', 7),
    ...secondClass(2, 3),
    ...lettered(4, 'second', 15),
    ...lettered(5, 'second', 12, 'A DF'),
    ...secondClass(6, 7),
    ...lettered(8, 'business', 1, 'A F'),
    ...lettered(8, 'second', 8),
  ],
  factors: HIGH_SPEED_FACTORS,
};

const CR400_16: ConsistDefinition = {
  name: 'CR400-16',
  coaches: [
    ...lettered(1, 'business', 5, 'A F'),
    ...lettered(2, 'first', 15),
    ...secondClass(3, 4, 5, 6, 7),
    ...lettered(8, 'second', 15),
    ...lettered(9, 'second', 9, 'A DF'),
    ...secondClass(10, 11, 12, 13, 14),
    ...lettered(15, 'first', 15),
    ...lettered(16, 'business', 1, 'A F'),
    ...lettered(16, 'first', 7),
  ],
  factors: HIGH_SPEED_FACTORS,
};

/** Coach 8 is the dining car. */
const CONVENTIONAL_25G: ConsistDefinition = {
  name: '25G',
  coaches: [
    ...['1', '2', '3', '4', '5', '6', '7'].flatMap((number): Coach[] => [
      { number, class: 'hard-seat', seats: 118, letters: 'ABC DF' },
      { number, class: 'standing', standing: 30 },
    ]),
    { number: '9', class: 'soft-sleeper', bays: 9, levels: ['lower', 'upper'] },
    ...['10', '11', '12', '13', '14', '15', '16'].map((number): Coach => ({
      number,
      class: 'hard-sleeper',
      bays: 11,
      levels: ['lower', 'middle', 'upper'],
    })),
  ],
  factors: {
    'hard-seat': 0.3,
    standing: 0.3,
    'hard-sleeper:upper': 0.51,
    'hard-sleeper:middle': 0.53,
    'hard-sleeper:lower': 0.55,
    'soft-sleeper:upper': 0.8,
    'soft-sleeper:lower': 0.84,
  },
};

/** Sold seats are stored by their position in these lists, so a change needs a new name. */
export const BUILT_IN_CONSISTS: ReadonlyMap<string, ConsistDefinition> = new Map(
  [CR400_8, CR400_16, CONVENTIONAL_25G].map((consist) => [consist.name, consist]),
);
