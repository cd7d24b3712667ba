import {
  Calendar,
  type Draft,
  namesOf,
  secondsOf,
  type Train,
  type TrainDefinition,
  type VariantDefinition,
} from '@railseat/timetable';
import type { ReadTrain } from '@railseat/timetable-files';
import { trainFault } from './checked-file';
import type { Merge } from './merge';

type Route = Train['routes'][number];

// A stop list or a feed need not name all of a train's numbers. Whichever it names, the train must
// stay one train, or its seats would be sold twice.

/** The trains that share a number or an alias with `train`, and were stored before this import. */
export function storedAs({ base }: Draft, train: TrainDefinition): TrainDefinition[] {
  return [...new Set(namesOf(train).flatMap((name) => base.train(name)?.definition ?? []))];
}

/** Gives the file's trains the numbers that they have in store and that the file does not mention. */
export async function withStoredNumbers(merge: Merge): Promise<ReadTrain[]> {
  const { file, draft, findings, pause } = merge;
  const claimed = new Set(file.trains.flatMap(({ definition }) => namesOf(definition)));
  const kept: string[] = [];
  const trains: ReadTrain[] = [];
  for (const source of file.trains) {
    let { definition } = source;
    for (const stored of storedAs(draft, definition)) {
      const unclaimed = namesOf(stored).filter((name) => !claimed.has(name));
      if (unclaimed.length === 0 || !goSameWay(draft, stored, definition)) continue;
      for (const name of unclaimed) claimed.add(name);
      kept.push(...unclaimed);
      const own = [...unclaimed, ...namesOf(definition)];
      definition = named(definition, [...namesOf(stored).filter((n) => own.includes(n)), ...own]);
    }
    trains.push({ ...source, definition });
    await pause();
  }
  findings.note('numbers-kept', 'Numbers that the file lacks, and that their trains keep', kept);
  return trains;
}

/** The first name is the number. Fields keep the order that makes equal trains compare as equal. */
export function named(train: TrainDefinition, names: readonly string[]): TrainDefinition {
  const { kind, timeZone, currency, variants } = train;
  const [number = train.number, ...aliases] = new Set(names);
  const optional = { ...(aliases.length > 0 && { aliases }), ...(kind && { kind }) };
  return { number, ...optional, timeZone, currency, variants };
}

/** Whether two trains share a leg, or both of their ends. If not, a number has passed to another train. */
export function goSameWay(draft: Draft, a: TrainDefinition, b: TrainDefinition): boolean {
  const stretchesOf = ({ variants }: TrainDefinition): string[] =>
    variants.flatMap((variant) => {
      const codes = codesOf(draft, variant);
      return codes.map((code, stop) =>
        (stop === 0 ? [code, codes.at(-1)] : [codes[stop - 1], code]).join('\n'),
      );
    });
  const stretches = new Set(stretchesOf(a));
  return stretchesOf(b).some((stretch) => stretches.has(stretch));
}

/** Reports and leaves out each new train that repeats a stored one which the file leaves in place. */
export async function withoutStoredTwins(
  { draft, findings, pause }: Merge,
  trains: readonly ReadTrain[],
): Promise<ReadTrain[]> {
  const replaced = new Set(trains.flatMap(({ definition }) => storedAs(draft, definition)));
  const byStart = new Map<string, Route[]>();
  for (const { definition, routes } of draft.base.trains.values()) {
    for (const route of replaced.has(definition) ? [] : routes) {
      const key = startOf(draft, route.variant);
      const together = byStart.get(key) ?? [];
      byStart.set(key, together);
      together.push(route);
    }
    await pause();
  }
  const sound: ReadTrain[] = [];
  for (const source of trains) {
    const { definition } = source;
    const isNew = byStart.size > 0 && storedAs(draft, definition).length === 0;
    const errors = (isNew ? definition.variants : []).flatMap((variant, index) => {
      const twin = byStart
        .get(startOf(draft, variant))
        ?.find(
          (route) =>
            scheduleOf(draft, route.train, route.variant) ===
              scheduleOf(draft, definition, variant) &&
            route.calendar.sharesADayWith(new Calendar(variant.calendar)),
        )?.train;
      if (!twin) return [];
      const detail = `It has the stations, times and days of the stored ${twin.number}, so their seats would be sold twice. List both in one stop list to make them one train, remove ${twin.number} (--replace does), or pass --keep-identical if they are two trains`;
      return [{ pointer: `/variants/${index}`, detail }];
    });
    if (errors.length > 0) findings.faults.push(trainFault(source, errors));
    else sound.push(source);
    await pause();
  }
  return sound;
}

function codesOf({ stations }: Draft, { stops }: VariantDefinition): string[] {
  return stops.map(({ station }) => stations.find(station)[0]?.code ?? station);
}

/** Few trains share it, and it is much quicker to make than a whole schedule. */
function startOf({ stations }: Draft, { stops: [first] }: VariantDefinition): string {
  const { station = '', departure = '' } = first ?? {};
  return `${stations.find(station)[0]?.code ?? station}\n${secondsOf(departure)}`;
}

function scheduleOf(
  draft: Draft,
  { timeZone }: TrainDefinition,
  variant: VariantDefinition,
): string {
  const seconds = variant.stops.map(({ arrival, departure }, stop, { length }) =>
    secondsOf((stop === length - 1 ? arrival : (departure ?? arrival)) ?? ''),
  );
  return [timeZone, ...codesOf(draft, variant), ...seconds].join('\n');
}
