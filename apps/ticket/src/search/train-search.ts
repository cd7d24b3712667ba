import { Injectable } from '@nestjs/common';
import {
  type Availability,
  type Refusal,
  refuse,
  type StationList,
  type TrainOffer,
} from '@railseat/contracts';
import { Clock } from '@railseat/runtime';
import type { Journey } from '@railseat/timetable';
import { occupancyOf } from '../seat-cache/seat-pages';
import { TimetableStore } from '../timetable/timetable-store';
import { OccupancyReader } from './occupancy-reader';
import type { AvailabilityQuery, StationQuery } from './search.requests';
import { TrainOffers } from './train-offers';

/** Finds stations, and the trains between them. */
@Injectable()
export class TrainSearch {
  constructor(
    private readonly timetables: TimetableStore,
    private readonly reader: OccupancyReader,
    private readonly offers: TrainOffers,
    private readonly clock: Clock,
  ) {}

  stations({ q, limit }: StationQuery): StationList {
    const found = this.timetables.current.stations.suggest(q, limit);
    return { stations: found.map(({ code, name, city }) => ({ code, name, city })) };
  }

  async trains(query: AvailabilityQuery): Promise<Availability | Refusal> {
    const timetable = this.timetables.current;
    const options = { exact: query.exact ?? false };
    const from = timetable.stations.resolve(query.from, options);
    if (from.length === 0) return noSuchPlace('from');
    const to = timetable.stations.resolve(query.to, options);
    if (to.length === 0) return noSuchPlace('to');

    const nowMs = this.clock.now();
    const classes = listOf(query.class);
    const journeys = timetable
      .journeys(from, to, query.date)
      .filter(filterOf(query))
      .filter((journey) => this.offers.lists(journey, nowMs));
    const trains = await Promise.all(
      journeys.map((journey) => this.offer(journey, classes, nowMs)),
    );
    return { trains: classes ? trains.filter((train) => train.classes.length > 0) : trains };
  }

  private async offer(
    journey: Journey,
    classes: string[] | undefined,
    nowMs: number,
  ): Promise<TrainOffer> {
    const { run } = journey;
    const occupancy = this.offers.mayHaveSold(run, nowMs)
      ? await this.reader.read(run)
      : occupancyOf(run, []);
    return this.offers.offer(journey, occupancy, nowMs, classes);
  }
}

function noSuchPlace(field: 'from' | 'to'): Refusal {
  const detail = 'is no known station or city';
  return refuse('not-found', `${field} ${detail}`, { errors: [{ pointer: `/${field}`, detail }] });
}

function listOf(text: string | undefined): string[] | undefined {
  return text?.split(',').map((item) => item.trim());
}

function filterOf(query: AvailabilityQuery): (journey: Journey) => boolean {
  const { departAfter: after = '00:00', departBefore: before = '24:00' } = query;
  const anyTime = !query.departAfter && !query.departBefore;
  const kinds = listOf(query.kind?.toUpperCase());
  return ({ run, fromStop }) => {
    if (kinds && !kinds.includes(run.kind.toUpperCase())) return false;
    if (anyTime) return true;
    const clock = run.departureText(fromStop).slice('YYYY-MM-DDT'.length).slice(0, 'HH:MM'.length);
    return after <= before ? after <= clock && clock <= before : after <= clock || clock <= before;
  };
}
