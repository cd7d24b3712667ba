import { Injectable } from '@nestjs/common';
import { isRefusal, type Refusal, refuse, type StationList } from '@railseat/contracts';
import { Clock } from '@railseat/runtime';
import type { Journey, Station } from '@railseat/timetable';
import { TimetableStore } from '../timetable/timetable-store';
import { Listing } from './listing';
import { OccupancyReader } from './occupancy-reader';
import type { AvailabilityQuery, StationQuery } from './search.requests';
import { TrainOffers } from './train-offers';

type Places = Record<'from' | 'to', readonly Station[]>;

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

  places(query: Pick<AvailabilityQuery, 'from' | 'to' | 'exact'>): Places | Refusal {
    const { stations } = this.timetables.current;
    const options = { exact: query.exact ?? false };
    const from = stations.resolve(query.from, options);
    if (from.length === 0) return noSuchPlace('from');
    const to = stations.resolve(query.to, options);
    return to.length === 0 ? noSuchPlace('to') : { from, to };
  }

  trains(query: AvailabilityQuery): Listing | Refusal {
    const places = this.places(query);
    if (isRefusal(places)) return places;
    const nowMs = this.clock.now();
    const journeys = this.timetables.current
      .journeys(places.from, places.to, query.date)
      .filter(filterOf(query))
      .filter((journey) => this.offers.lists(journey, nowMs));
    return new Listing(this.reader, this.offers, journeys, nowMs, listOf(query.class));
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
