import { type Faulty, faulty } from './check';
import { BUILT_IN_CONSISTS } from './consists';
import { type Changes, noChanges, record } from './contents';
import type { ConsistDefinition, TrainDefinition, VariantDefinition } from './definition';
import { type FieldError, pricingErrors, under } from './rules';
import { StationDraft } from './station-draft';
import { type ClassLevels, Stock } from './stock';
import type { Timetable } from './timetable';

/**
 * Edits on top of a timetable, each checked against the rest of it. An edit that is refused leaves
 * the draft as it was, and one that alters nothing is not among the `changes`.
 */
export class Draft {
  readonly changes: Changes = noChanges();
  readonly stations: StationDraft;
  /** The number of the train that this draft gave an alias to. */
  private readonly aliases = new Map<string, string>();

  constructor(readonly base: Timetable) {
    this.stations = new StationDraft(base.stations, this.changes.stations);
  }

  get isEmpty(): boolean {
    const { stations, consists, trains } = this.changes;
    return stations.size + consists.size + trains.size === 0;
  }

  train(number: string): TrainDefinition | undefined {
    const changed = this.changes.trains.get(number);
    return changed === undefined
      ? this.base.trains.get(number)?.definition
      : (changed ?? undefined);
  }

  *trains(): Generator<TrainDefinition> {
    for (const number of new Set([...this.base.trains.keys(), ...this.changes.trains.keys()])) {
      const train = this.train(number);
      if (train) yield train;
    }
  }

  consist(name: string): ConsistDefinition | undefined {
    const changed = this.changes.consists.get(name);
    return changed === undefined ? this.base.consist(name) : (changed ?? undefined);
  }

  classesOf({ consist, coaches = [] }: VariantDefinition): ClassLevels {
    return Stock.of(consist ? (this.consist(consist)?.coaches ?? []) : coaches).classes;
  }

  /** The train that has this as its number or as an alias. */
  trainKnownAs(name: string): TrainDefinition | undefined {
    return [name, this.aliases.get(name), this.base.train(name)?.definition.number]
      .map((number) => (number === undefined ? undefined : this.train(number)))
      .find((train) => train && namesOf(train).includes(name));
  }

  putTrain(train: TrainDefinition): Faulty | undefined {
    const fault = faulty(this.nameErrors(train)) ?? faulty(this.referenceErrors(train));
    if (fault) return fault;
    const variants = train.variants.map((variant) => ({
      ...variant,
      stops: variant.stops.map((stop) => ({
        ...stop,
        station: this.stations.codeFor(stop.station),
      })),
    }));
    const stored = this.base.trains.get(train.number)?.definition;
    record(this.changes.trains, train.number, stored, { ...train, variants });
    for (const alias of train.aliases ?? []) this.aliases.set(alias, train.number);
    return undefined;
  }

  removeTrain(number: string): void {
    record(this.changes.trains, number, this.base.trains.get(number)?.definition, undefined);
  }

  /** The trains that use it may no longer suit it: see `misfits`. */
  putConsist(consist: ConsistDefinition): Faulty | undefined {
    if (BUILT_IN_CONSISTS.has(consist.name)) {
      const detail = `${consist.name} is built in and cannot be changed; choose another name`;
      return { errors: [{ pointer: '/name', detail }] };
    }
    record(this.changes.consists, consist.name, this.base.consist(consist.name), consist);
    return undefined;
  }

  removeConsist(name: string): void {
    record(this.changes.consists, name, this.base.consists.get(name), undefined);
  }

  /** The trains that this draft's changes to consists have left unsound. */
  *misfits(): Generator<{ train: string; detail: string }> {
    if (this.changes.consists.size === 0) return;
    for (const train of this.trains()) {
      if (!train.variants.some(({ consist }) => consist && this.changes.consists.has(consist)))
        continue;
      const [error] = this.referenceErrors(train);
      if (error) yield { train: train.number, detail: error.detail };
    }
  }

  /** Two trains with one number would sell the same seats twice. */
  private *nameErrors(train: TrainDefinition): Generator<FieldError> {
    for (const [index, name] of namesOf(train).entries()) {
      const owner = this.trainKnownAs(name)?.number ?? train.number;
      if (owner === train.number) continue;
      yield {
        pointer: index === 0 ? '/number' : `/aliases/${index - 1}`,
        detail:
          owner === name ? `${name} is a train of its own` : `${name} is an alias of ${owner}`,
      };
    }
  }

  private *referenceErrors(train: TrainDefinition): Generator<FieldError> {
    for (const [index, variant] of train.variants.entries()) {
      for (const [stop, { station }] of variant.stops.entries()) {
        const codes = this.stations.find(station).map((found) => found.code);
        if (codes.length < 2) continue;
        yield {
          pointer: `/variants/${index}/stops/${stop}/station`,
          detail: `Several stations are called ${station}; give one of the codes ${codes.join(', ')}`,
        };
      }
      if (!variant.consist) continue;
      yield* under(
        `/variants/${index}`,
        this.consist(variant.consist)
          ? pricingErrors(variant, this.classesOf(variant))
          : [{ pointer: '/consist', detail: `There is no consist ${variant.consist}` }],
      );
    }
  }
}

export function namesOf(train: TrainDefinition): string[] {
  return [train.number, ...(train.aliases ?? [])];
}
