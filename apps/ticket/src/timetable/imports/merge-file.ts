import { groupBy } from '@railseat/runtime';
import { Calendar, DAY_MS, dateOf, namesOf, type TrainDefinition } from '@railseat/timetable';
import type { ReadTrain } from '@railseat/timetable-files';
import { faultAt, trainFault } from './checked-file';
import { applyFareTable, keepListedFares } from './fare-tables';
import type { Merge } from './merge';
import { goSameWay, named, storedAs, withoutStoredTwins, withStoredNumbers } from './stored-twins';

interface MergeOptions {
  readonly replace: boolean;
  readonly keepIdentical: boolean;
}

/** Puts what is sound in a file into the draft, and gives how many of its entries that is. */
export async function mergeFile(
  merge: Merge,
  { replace, keepIdentical }: MergeOptions,
  nowMs: number,
): Promise<number> {
  const { file, draft, findings } = merge;
  const faultsBefore = findings.faults.length;
  await mergeStations(merge);
  for (const consist of file.consists) {
    const fault = draft.putConsist(consist.definition);
    if (fault) findings.faults.push(faultAt(consist, fault.errors));
  }
  // JSON says all that there is to say of a train, and so does a file that replaces everything.
  const partial = file.format !== 'json' && !replace;
  let trains = partial ? await withStoredNumbers(merge) : file.trains;
  if (partial && !keepIdentical) trains = await withoutStoredTwins(merge, trains);
  const numbers = await mergeTrains(merge, trains, partial);
  if (replace) removeOthers(merge, numbers);
  await applyFareTable(merge);
  await noteUnsellable(merge, numbers, nowMs);
  const entries = file.stations.length + file.consists.length + file.fares.length;
  // Stations come along with trains, and are no reason to go on when every train is faulty.
  if (file.trains.length > 0 || file.faults.some((fault) => fault.train)) return numbers.size;
  return entries - (findings.faults.length - faultsBefore);
}

async function mergeStations({ file, draft, findings, pause }: Merge): Promise<void> {
  const namesakes = groupBy(file.stations, ({ definition }) => definition.name);
  const renamed: string[] = [];
  for (const source of file.stations) {
    const { code, name } = source.definition;
    const sharesName = namesakes.get(name)?.some((other) => other.definition.code !== code);
    const formerly = draft.stations.withCode(code)?.name;
    const fault = draft.stations.merge(source.definition, sharesName ?? false);
    if (fault) findings.faults.push(faultAt(source, fault.errors));
    if (formerly && formerly !== draft.stations.withCode(code)?.name) {
      renamed.push(`${code} from ${formerly} to ${name}`);
    }
    await pause();
  }
  findings.note('stations-renamed', 'Stations that the file renames', renamed);
}

/** A file's train takes the place of every stored one that shares a number or an alias with it. */
async function mergeTrains(
  merge: Merge,
  trains: readonly ReadTrain[],
  partial: boolean,
): Promise<Set<string>> {
  const { file, draft, findings, pause } = merge;
  // They all make way first, so that the file's order does not matter when aliases move.
  const unrelated = new Set<TrainDefinition>();
  for (const { definition } of trains) {
    for (const stored of storedAs(draft, definition)) {
      draft.removeTrain(stored.number);
      const byAlias = !namesOf(definition).includes(stored.number);
      if (partial && byAlias && !goSameWay(draft, stored, definition)) unrelated.add(stored);
    }
    await pause();
  }

  const numbers = new Set<string>();
  const toRestore: TrainDefinition[] = [];
  const faresKept: string[] = [];
  for (const source of trains) {
    const { number } = source.definition;
    const fault = numbers.has(number)
      ? { errors: [{ pointer: '/number', detail: `${number} is in the file twice` }] }
      : draft.putTrain(source.definition);
    if (fault) {
      findings.faults.push(trainFault(source, fault.errors));
      toRestore.push(...storedAs(draft, source.definition));
    } else {
      numbers.add(number);
      const [stored] = file.format === 'json' ? [] : storedAs(draft, source.definition);
      if (stored && keepListedFares(draft, number, stored)) faresKept.push(number);
    }
    await pause();
  }
  // One whose number a sound train of the file has taken is refused here, and stays out.
  for (const stored of toRestore) if (!draft.train(stored.number)) draft.putTrain(stored);
  // One that has only lost an alias to a train on another line stays, under its other numbers.
  for (const stored of unrelated) {
    if (draft.trainKnownAs(stored.number)) continue;
    draft.putTrain(
      named(
        stored,
        namesOf(stored).filter((name) => !draft.trainKnownAs(name)),
      ),
    );
  }

  const absorbed = [...draft.changes.trains].flatMap(([number, train]) => (train ? [] : number));
  findings.note('renumbered', 'Stored trains that the file has under another number', absorbed);
  findings.note(
    'fares-kept',
    'Trains that keep their listed fares, as the file has none',
    faresKept,
  );
  return numbers;
}

/** A train that is skipped for a fault is not one that the file lacks. */
function removeOthers({ draft, findings }: Merge, numbers: ReadonlySet<string>): void {
  // A reader's fault can name a train as its file does, as in C2901/C2904.
  const skipped = new Set(
    findings.faults.flatMap(({ train = '' }) => [train, ...train.split('/')]),
  );
  for (const [number, { definition }] of draft.base.trains) {
    const listed = numbers.has(number) || namesOf(definition).some((name) => skipped.has(name));
    if (!listed) draft.removeTrain(number);
  }
}

async function noteUnsellable(
  { draft, findings, pause }: Merge,
  numbers: ReadonlySet<string>,
  nowMs: number,
): Promise<void> {
  const unpriced: string[] = [];
  let lastDay = -Infinity;
  for (const number of numbers) {
    const variants = draft.train(number)?.variants ?? [];
    if (variants.some(({ fares, tariff }) => !tariff && !fares?.length)) unpriced.push(number);
    lastDay = Math.max(
      lastDay,
      ...variants.map(({ calendar }) => new Calendar(calendar).lastDay()),
    );
    await pause();
  }
  findings.note('no-fares', 'Trains that cannot be sold until they have a rate or fares', unpriced);
  if (numbers.size > 0 && lastDay < Math.floor(nowMs / DAY_MS)) {
    const message = Number.isFinite(lastDay)
      ? `Every date in this file is in the past (the last is ${dateOf(lastDay)}), so it puts nothing on sale.`
      : 'No train in this file runs on any date, so it puts nothing on sale.';
    findings.notes.push({ code: 'all-past', count: numbers.size, message });
  }
}
