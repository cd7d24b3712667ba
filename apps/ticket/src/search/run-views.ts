import { Injectable } from '@nestjs/common';
import {
  invalid,
  isRefusal,
  type PairList,
  type Refusal,
  refuse,
  type RunView,
  type SeatMap,
} from '@railseat/contracts';
import { Clock } from '@railseat/runtime';
import { countAllPairs, type Occupancy, type Stretch } from '@railseat/seating';
import type { Run } from '@railseat/timetable';
import { barredTo, openTo } from '../booking/restrictions';
import { noSuchRun, stretchErrors } from '../booking/sale-rules';
import { occupancyOf } from '../seat-cache/seat-pages';
import { PastRuns } from '../timetable/past-runs';
import { TimetableStore } from '../timetable/timetable-store';
import { OccupancyReader } from './occupancy-reader';
import { TrainOffers } from './train-offers';

type Counters = (readonly [seatClass: string, count: (stretch: Stretch) => number])[];

function countersOf({ layout }: Run, occupancy: Occupancy): Counters {
  return layout.classes.map((name) => [name, countAllPairs(occupancy, layout.seatsOf(name))]);
}

/** Shows one run: its stops, its station pairs and its seats. */
@Injectable()
export class RunViews {
  constructor(
    private readonly timetables: TimetableStore,
    private readonly reader: OccupancyReader,
    private readonly pastRuns: PastRuns,
    private readonly offers: TrainOffers,
    private readonly clock: Clock,
  ) {}

  async run(runId: string): Promise<RunView | Refusal> {
    const run = await this.pastRuns.find(runId);
    if (!run) return noSuchRun();
    const { train, aliases, date, layout } = run;
    const stops = run.stops.map(({ station, km, boarding, alighting, train: number }, stop) => ({
      stop,
      station: station.name,
      code: station.code,
      train: number,
      arrival: stop > 0 ? run.arrivalText(stop) : undefined,
      departure: stop < run.stops.length - 1 ? run.departureText(stop) : undefined,
      km,
      boarding,
      alighting,
    }));
    const classes = layout.classes.map((name) => ({
      class: name,
      seats: layout.seatsOf(name).length,
    }));
    return {
      runId,
      train,
      aliases: [...aliases],
      date,
      cancelled: run.isCalledOff,
      stops,
      classes,
    };
  }

  async pairs(runId: string): Promise<PairList | Refusal> {
    const found = await this.find(runId);
    if (isRefusal(found)) return found;
    const { run, occupancy } = found;
    // Most pairs are barred from the same seats, or from none, and share one count.
    const countersByBar = new Map<Occupancy | undefined, Counters>();
    const pairs: PairList['pairs'] = [];
    for (let fromStop = 0; fromStop < occupancy.legCount; fromStop++) {
      for (let toStop = fromStop + 1; toStop <= occupancy.legCount; toStop++) {
        const stretch = { fromStop, toStop };
        const barred = barredTo(run, stretch);
        const counters =
          countersByBar.get(barred) ?? countersOf(run, openTo(run, stretch, occupancy));
        countersByBar.set(barred, counters);
        for (const [name, count] of counters) {
          if (run.price(stretch, name) === undefined) continue;
          pairs.push({ fromStop, toStop, class: name, available: count(stretch) });
        }
      }
    }
    return { pairs };
  }

  async seats(runId: string, stretch: Stretch): Promise<SeatMap | Refusal> {
    const found = await this.find(runId);
    if (isRefusal(found)) return found;
    const { run, occupancy } = found;
    const errors = stretchErrors(run, stretch);
    if (errors.length > 0) return invalid(errors);
    const sold = run.layout.classes.filter((name) => run.price(stretch, name) !== undefined);
    const open = openTo(run, stretch, occupancy);
    const seats = run.layout.seats.map((seat) => ({
      coach: seat.coach,
      seat: seat.label,
      class: seat.class,
      row: seat.row,
      letter: seat.letter,
      position: seat.position,
      berth: seat.berth,
      available: sold.includes(seat.class) && open.isFree(seat.index, stretch),
    }));
    return { runId, fromStop: stretch.fromStop, toStop: stretch.toStop, seats };
  }

  /** Runs outside the sale's days are not looked up, since an open calendar has no end of them. */
  private async find(runId: string): Promise<{ run: Run; occupancy: Occupancy } | Refusal> {
    const run = this.timetables.current.run(runId);
    if (!run) return noSuchRun();
    const nowMs = this.clock.now();
    if (nowMs > run.endMs) return refuse('not-on-sale', 'The run has ended');
    const mayHaveSold = this.offers.mayHaveSold(run, nowMs);
    return { run, occupancy: mayHaveSold ? await this.reader.read(run) : occupancyOf(run, []) };
  }
}
