import type { ImportFault, ImportProgress } from '@railseat/contracts';
import {
  checkConsist,
  checkStation,
  checkTrain,
  type ConsistDefinition,
  type FieldError,
  MAX_TRAIN_NUMBER_LENGTH,
  MAX_VARIANTS,
  type StationDefinition,
} from '@railseat/timetable';
import type { Place, Reading, ReadTrain, Sourced } from '@railseat/timetable-files';

/** What a file holds once the validator has been over it: the sound, and faults for the rest. */
export type CheckedFile = Omit<Reading, 'refused' | 'problems'> & {
  readonly faults: readonly ImportFault[];
};

const TRAINS_PER_PROGRESS = 1000;

export function checkFile(
  { format, fares, notes, ...reading }: Reading,
  onProgress: (progress: ImportProgress) => void,
): CheckedFile {
  const faults: ImportFault[] = [...reading.problems];
  const stations: Sourced<StationDefinition>[] = [];
  for (const source of reading.stations) {
    const checked = checkStation(undefined, source.definition);
    if ('errors' in checked) faults.push(faultAt(source, checked.errors));
    else stations.push({ ...source, definition: checked.station });
  }
  const consists: Sourced<ConsistDefinition>[] = [];
  for (const source of reading.consists) {
    const checked = checkConsist(undefined, source.definition);
    if ('errors' in checked) faults.push(faultAt(source, checked.errors));
    else consists.push({ ...source, definition: checked.consist });
  }
  const trains = reading.trains.flatMap((train, done) => {
    if (done % TRAINS_PER_PROGRESS === 0) {
      onProgress({ step: 'checking', done, total: reading.trains.length });
    }
    return soundPartOf(train, faults) ?? [];
  });
  return { format, stations, consists, trains, fares, faults, notes };
}

/** A faulty variant is left out alone, so that one bad trip does not take its number's others. */
function soundPartOf(train: ReadTrain, faults: ImportFault[]): ReadTrain | undefined {
  const checked = checkTrain(undefined, train.definition);
  if ('train' in checked) return { ...train, definition: checked.train };

  const variants = checked.errors.every(({ pointer }) => VARIANT_POINTER.test(pointer))
    ? train.definition.variants
    : [];
  if (variants.length < 2 || variants.length > MAX_VARIANTS) {
    faults.push(trainFault(train, checked.errors));
    return undefined;
  }
  const sound = [...variants.keys()].filter((index) => {
    const alone = checkTrain(undefined, { ...train.definition, variants: [variants[index]] });
    if ('train' in alone) return true;
    const errors = alone.errors.map(({ pointer, detail }) => ({
      pointer: pointer.replace('/variants/0', `/variants/${index}`),
      detail,
    }));
    faults.push(trainFault(train, errors));
    return false;
  });
  if (sound.length === 0) return undefined;
  const rest = {
    ...train,
    definition: { ...train.definition, variants: variants.filter((_, i) => sound.includes(i)) },
    variants: train.variants.filter((_, index) => sound.includes(index)),
  };
  return soundPartOf(rest, faults);
}

const VARIANT_POINTER = /^\/variants\/(\d+)(?:\/stops\/(\d+))?/;

/** Names the row of the stop at fault, where the file has rows. */
export function trainFault(train: ReadTrain, errors: readonly FieldError[]): ImportFault {
  const [, variant = 0, stop = 0] = VARIANT_POINTER.exec(errors[0]?.pointer ?? '') ?? [];
  const source = train.variants[Number(variant)];
  const row = source?.rows[Number(stop)];
  // A faulty entry of a JSON file can be anything.
  const { number } = Object(train.definition) as { number?: unknown };
  const inRow = errors.slice(0, 1).map(({ pointer, detail }) => ({
    pointer: pointer.replace(VARIANT_POINTER, '').slice(1),
    detail,
  }));
  const { reason } = faultAt(train, row === undefined ? errors : inRow);
  return {
    file: train.file,
    row: row ?? train.row,
    train: typeof number === 'string' ? number.slice(0, MAX_TRAIN_NUMBER_LENGTH) : undefined,
    reason: source?.trip ? `${reason} (trip ${source.trip})` : reason,
  };
}

const MAX_ERRORS_PER_FAULT = 3;

export function faultAt({ file, row }: Place, errors: readonly FieldError[]): ImportFault {
  const reasons = errors
    .slice(0, MAX_ERRORS_PER_FAULT)
    .map(({ pointer, detail }) => (pointer ? `${pointer}: ${detail}` : detail));
  return { file, row, reason: reasons.join('; ') };
}
