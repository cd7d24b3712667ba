import {
  checkTrain,
  type Draft,
  type FareDefinition,
  type FieldError,
  PairPrices,
  type Price,
  type TrainDefinition,
  withFares,
} from '@railseat/timetable';
import type { PairFare, Sourced } from '@railseat/timetable-files';
import { faultAt } from './checked-file';
import type { Merge } from './merge';

interface TablePrice extends Price {
  readonly source: Sourced<PairFare>;
}

const EVERY_TRAIN = '';

/** Lists each fare of the file on every train that serves its pair, in its class and currency. */
export async function applyFareTable(merge: Merge): Promise<void> {
  const { file, draft, findings, pause } = merge;
  if (file.fares.length === 0) return;
  const { byTrain, unused } = await indexFares(merge);
  for (const train of [...draft.trains()]) {
    // A train's own fares come last, so that they win.
    const tables = [EVERY_TRAIN, train.number].flatMap((number) => byTrain.get(number) ?? []);
    const sources = new Map<FareDefinition, Sourced<PairFare>>();
    const variants = train.variants.map((variant) => {
      const matches = tables
        .flatMap((table) => [...table.matches(variant, draft.classesOf(variant))])
        .filter(({ price }) => price.source.definition.currency === train.currency);
      for (const { fare, price } of matches) sources.set(fare, price.source);
      return withFares(
        variant,
        matches.map(({ fare }) => fare),
      );
    });
    for (const source of sources.values()) unused.delete(source);
    const [anySource] = sources.values();
    const [error] = anySource ? putChecked(draft, { ...train, variants }) : [];
    if (anySource && error) {
      const [, variant, index] = /^\/variants\/(\d+)\/fares\/(\d+)/.exec(error.pointer) ?? [];
      const fare = variants[Number(variant)]?.fares?.[Number(index)];
      const source = (fare && sources.get(fare)) ?? anySource;
      const field = error.pointer.slice(error.pointer.lastIndexOf('/') + 1);
      findings.faults.push({
        ...faultAt(source, [{ ...error, pointer: field }]),
        train: train.number,
      });
    }
    await pause();
  }
  findings.note(
    'fares-unused',
    'Fares for which no train has the stations, class and currency',
    [...unused].map(({ definition: fare }) => `${fare.from} to ${fare.to} in ${fare.class}`),
  );
}

async function indexFares({ file, draft, findings, pause }: Merge): Promise<{
  byTrain: Map<string, PairPrices<TablePrice>>;
  unused: Set<Sourced<PairFare>>;
}> {
  const byTrain = new Map<string, PairPrices<TablePrice>>();
  const unused = new Set<Sourced<PairFare>>();
  for (const source of file.fares) {
    await pause();
    const { train, from, to, class: seatClass, berth, amount } = source.definition;
    const number = train ? draft.trainKnownAs(train)?.number : EVERY_TRAIN;
    const [origins, destinations] = [draft.stations.find(from), draft.stations.find(to)];
    if (number === undefined || origins.length === 0 || destinations.length === 0) {
      const unknown =
        number === undefined
          ? `train ${train ?? ''}`
          : `station ${origins.length === 0 ? from : to}`;
      findings.faults.push({
        file: source.file,
        row: source.row,
        reason: `There is no ${unknown}`,
      });
      continue;
    }
    const table = byTrain.get(number) ?? new PairPrices<TablePrice>();
    byTrain.set(number, table);
    unused.add(source);
    const price = { class: seatClass, berth, amount, source };
    for (const origin of origins) {
      for (const destination of destinations) table.add(origin.code, destination.code, price);
    }
  }
  return { byTrain, unused };
}

/**
 * A stop list has no place for fares, so importing one again must not undo a fare table. Gives
 * whether the draft's train took any of the fares that `stored` lists.
 */
export function keepListedFares(draft: Draft, number: string, stored: TrainDefinition): boolean {
  const train = draft.train(number);
  if (train?.currency !== stored.currency || !hasFares(stored) || hasFares(train)) return false;
  const everyVariant = PairPrices.listedOn(stored);
  const variants = train.variants.map((variant, index) => {
    const former = stored.variants[index];
    const stations = ({ stops }: typeof variant): string => stops.map((s) => s.station).join('\n');
    const classes = draft.classesOf(variant);
    if (former && stations(former) === stations(variant) && draft.classesOf(former) === classes) {
      return withFares(variant, former.fares ?? []);
    }
    return withFares(
      variant,
      [...everyVariant.matches(variant, classes)].map(({ fare }) => fare),
    );
  });
  const priced = { ...train, variants };
  return hasFares(priced) && putChecked(draft, priced).length === 0;
}

function hasFares({ variants }: TrainDefinition): boolean {
  return variants.some((variant) => variant.fares?.length);
}

function putChecked(draft: Draft, train: TrainDefinition): FieldError[] {
  const checked = checkTrain(undefined, train);
  return ('errors' in checked ? checked : draft.putTrain(checked.train))?.errors ?? [];
}
