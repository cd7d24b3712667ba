import type { Findings } from '../findings';
import type { Journey } from './journey';

const byNumber = new Intl.Collator('en', { numeric: true }).compare;

/** Journeys that one set of seats makes. */
export interface SameTrain {
  readonly number: string;
  readonly aliases: readonly string[];
  readonly journeys: readonly [Journey, ...Journey[]];
}

/** Distances are left out: two listings of one train can disagree on them. */
const scheduleOf = ({ calendar, calls }: Journey): string =>
  JSON.stringify(calendar) +
  calls.map((call) => `\n${call.station}\t${call.arrival}\t${call.departure}`).join('');

/**
 * Journeys belong to one train when they share a number or, unless `keepIdentical`, a schedule. A
 * train that changes its number is listed under each, and selling both would sell each seat twice.
 */
export function groupByTrain(
  journeys: readonly Journey[],
  keepIdentical: boolean,
  findings: Findings,
): SameTrain[] {
  const parents = new Map<string, string>();
  const rootOf = (number: string): string => {
    let root = number;
    for (let parent; (parent = parents.get(root)) !== undefined;) root = parent;
    if (root !== number) parents.set(number, root);
    return root;
  };
  const join = (a: string, b: string): void => {
    if (rootOf(a) !== rootOf(b)) parents.set(rootOf(b), rootOf(a));
  };

  // In order of number, so that the order of a file's rows does not decide a train's name.
  const sorted = journeys.toSorted((a, b) => byNumber(a.numbers[0], b.numbers[0]));
  const firstWith = new Map<string, Journey>();
  const repeats = new Set<Journey>();
  const seen = new Set<string>();
  for (const journey of sorted) {
    const [number] = journey.numbers;
    for (const alias of journey.numbers) join(number, alias);
    const key = (keepIdentical ? rootOf(number) : '') + scheduleOf(journey);
    const twin = firstWith.get(key);
    if (twin) {
      if (seen.has(number) && rootOf(number) === rootOf(twin.numbers[0]))
        findings.note('listed-twice', number);
      else findings.note('aliases', `${number} of ${twin.numbers[0]}`);
      join(twin.numbers[0], number);
      repeats.add(journey);
    } else {
      firstWith.set(key, journey);
    }
    seen.add(number);
  }

  const trains = new Map<string, { numbers: Set<string>; journeys: [Journey, ...Journey[]] }>();
  for (const journey of sorted) {
    const root = rootOf(journey.numbers[0]);
    const train = trains.get(root) ?? { numbers: new Set(), journeys: [journey] };
    if (trains.has(root) && !repeats.has(journey)) train.journeys.push(journey);
    for (const number of journey.numbers) train.numbers.add(number);
    trains.set(root, train);
  }
  return [...trains.values()].map(({ numbers, journeys: own }) => {
    const [number] = own[0].numbers;
    return { number, aliases: [...numbers].slice(1), journeys: own };
  });
}
