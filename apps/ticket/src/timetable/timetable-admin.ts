import { Injectable } from '@nestjs/common';
import { type ChangeReport, invalid, listed, type Refusal, refuse } from '@railseat/contracts';
import {
  BUILT_IN_CONSISTS,
  checkConsist,
  checkStation,
  checkTrain,
  type ConsistDefinition,
  type Draft,
  inFormOf,
  type Station,
  type TrainDefinition,
} from '@railseat/timetable';
import { Readable } from 'node:stream';
import { pace } from './pace';
import { type Edit, Publisher } from './publisher';
import { TimetableStore } from './timetable-store';

export type Changed = Promise<ChangeReport | Refusal>;

/** Reads and edits one train, station or consist at a time. */
@Injectable()
export class TimetableAdmin {
  constructor(
    private readonly store: TimetableStore,
    private readonly publisher: Publisher,
  ) {}

  async train(number: string): Promise<TrainDefinition | Refusal> {
    return (await this.store.refresh()).train(number)?.definition ?? noSuch('train', number);
  }

  async putTrain(number: string, body: unknown, dryRun?: boolean): Changed {
    const checked = checkTrain(number, body);
    if ('errors' in checked) return invalid(checked.errors);
    const apply = (draft: Draft): Refusal | undefined => {
      const fault = draft.putTrain(checked.train);
      return fault && invalid([...inFormOf(body, fault.errors)]);
    };
    return this.change({ apply, sent: { trains: [number] }, dryRun });
  }

  removeTrain(number: string, dryRun?: boolean): Changed {
    const apply = (draft: Draft): Refusal | undefined => {
      if (!draft.train(number)) return noSuch('train', number);
      draft.removeTrain(number);
      return undefined;
    };
    return this.change({ apply, sent: {}, dryRun });
  }

  async station(code: string): Promise<Station | Refusal> {
    return (await this.store.refresh()).stations.withCode(code) ?? noSuch('station', code);
  }

  async putStation(code: string, body: unknown, dryRun?: boolean): Changed {
    const checked = checkStation(code, body);
    if ('errors' in checked) return invalid(checked.errors);
    const apply = ({ stations, base }: Draft): Refusal | undefined => {
      const { station } = checked;
      const fault = base.stations.all.has(code)
        ? stations.put(station)
        : stations.merge(station, false);
      return fault && invalid(fault.errors);
    };
    return this.change({ apply, sent: { stations: [code] }, dryRun });
  }

  removeStation(code: string, dryRun?: boolean): Changed {
    const apply = ({ stations, base }: Draft): Refusal | undefined => {
      if (!base.stations.all.has(code)) return noSuch('station', code);
      const trains = new Set([...base.routesAt(code)].map((route) => route.train.number));
      if (trains.size > 0) return inUse([...trains], `calls at ${code}`);
      stations.remove(code);
      return undefined;
    };
    return this.change({ apply, sent: {}, dryRun });
  }

  async consists(): Promise<{ consists: ConsistDefinition[] }> {
    const { consists } = await this.store.refresh();
    return { consists: [...BUILT_IN_CONSISTS.values(), ...consists.values()] };
  }

  async consist(name: string): Promise<ConsistDefinition | Refusal> {
    return (await this.store.refresh()).consist(name) ?? noSuch('consist', name);
  }

  async putConsist(name: string, body: unknown, dryRun?: boolean): Changed {
    const checked = checkConsist(name, body);
    if ('errors' in checked) return invalid(checked.errors);
    const apply = (draft: Draft): Refusal | undefined => {
      const fault = draft.putConsist(checked.consist);
      return fault ? invalid(fault.errors) : misfitRefusal(draft, name);
    };
    return this.change({ apply, sent: { consists: [name] }, dryRun });
  }

  removeConsist(name: string, dryRun?: boolean): Changed {
    const apply = (draft: Draft): Refusal | undefined => {
      if (BUILT_IN_CONSISTS.has(name))
        return invalid([{ pointer: '/name', detail: 'Is built in' }]);
      if (!draft.consist(name)) return noSuch('consist', name);
      draft.removeConsist(name);
      return misfitRefusal(draft, name);
    };
    return this.change({ apply, sent: {}, dryRun });
  }

  /** The JSON of one revision's `TimetableDocument`, an entry to a line and sorted by name. */
  async export(): Promise<Readable> {
    const { stations, consists, trains } = await this.store.refresh();
    const pause = pace();
    async function* entries<T>(
      list: ReadonlyMap<string, T>,
      of = (entry?: T): unknown => entry,
    ): AsyncGenerator<string> {
      for (const [index, name] of [...list.keys()].sort().entries()) {
        yield `${index > 0 ? ',' : ''}\n${JSON.stringify(of(list.get(name)))}`;
        await pause();
      }
    }
    async function* document(): AsyncGenerator<string> {
      yield '{"stations":[';
      yield* entries(stations.all);
      yield '\n],"consists":[';
      yield* entries(consists);
      yield '\n],"trains":[';
      yield* entries(trains, (train) => train?.definition);
      yield '\n]}\n';
    }
    return Readable.from(document(), { objectMode: false });
  }

  private async change(edit: Edit): Changed {
    const { report, refusal } = await this.publisher.publish(edit);
    if (!refusal) return report;
    return refusal.refused === 'strands-tickets' ? { ...refusal, report } : refusal;
  }
}

function noSuch(what: string, name: string): Refusal {
  return refuse('not-found', `There is no ${what} ${name}`);
}

function misfitRefusal(draft: Draft, consist: string): Refusal | undefined {
  const misfits = [...draft.misfits()];
  const trains = misfits.map(({ train }) => train);
  return (
    misfits[0] && inUse(trains, `runs with ${consist}, and would be faulty: ${misfits[0].detail}`)
  );
}

function inUse(trains: readonly string[], how: string): Refusal {
  return refuse('in-use', `${trains[0] ?? ''} ${how}`, { trains: listed(trains) });
}
