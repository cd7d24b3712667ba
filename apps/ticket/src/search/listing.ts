import type { Journey } from '@railseat/timetable';
import { NO_PAGES, occupancyOf, type PageMasks } from '../seat-cache/seat-pages';
import { type OccupancyReader, REUSE_MS, type RunSeats } from './occupancy-reader';
import { ReadyAnswer } from './ready-answer';
import type { TrainOffers } from './train-offers';

interface Line {
  readonly journey: Journey;
  /** Its place in `runIds`, or -1 if the run cannot have sold anything. */
  readonly runIndex: number;
  /** The seats that `json` shows. */
  pages: readonly PageMasks[] | undefined;
  /** Empty if the train has none of the classes asked for. */
  json: string;
}

/** The trains that one search finds at one time. When a train's seats change, it alone is redone. */
export class Listing {
  readonly runIds: string[] = [];
  private readonly lines: Line[];
  private ready: ReadyAnswer | undefined;
  private checkedAtMs = -Infinity;
  private checkedCommitCount = 0;

  constructor(
    private readonly reader: OccupancyReader,
    private readonly offers: TrainOffers,
    journeys: readonly Journey[],
    private readonly nowMs: number,
    private readonly classes: readonly string[] | undefined,
  ) {
    this.lines = journeys.map((journey) => {
      const { run } = journey;
      const runIndex = offers.mayHaveSold(run, nowMs) ? this.runIds.push(run.id) - 1 : -1;
      return { journey, runIndex, pages: undefined, json: '' };
    });
  }

  get trainCount(): number {
    return this.lines.length;
  }

  answer(): ReadyAnswer | Promise<ReadyAnswer> {
    const { commitCount } = this.reader;
    const askedAtMs = performance.now();
    const isChecked =
      commitCount === this.checkedCommitCount && askedAtMs - this.checkedAtMs < REUSE_MS;
    if (this.ready && isChecked) return this.ready;

    const { seats, loading } = this.reader.readAll(this.runIds);
    const finish = (): ReadyAnswer => {
      this.ready = this.render(seats);
      this.checkedAtMs = askedAtMs;
      this.checkedCommitCount = commitCount;
      return this.ready;
    };
    return loading ? loading.then(finish) : finish();
  }

  private render(seats: readonly RunSeats[]): ReadyAnswer {
    for (const line of this.lines) {
      const pages = line.runIndex < 0 ? NO_PAGES : seats[line.runIndex]?.pages;
      if (pages === line.pages) continue;
      this.ready = undefined;
      const occupancy = occupancyOf(line.journey.run, pages);
      const offer = this.offers.offer(line.journey, occupancy, this.nowMs, this.classes);
      line.json = this.classes && offer.classes.length === 0 ? '' : JSON.stringify(offer);
      line.pages = pages;
    }
    if (this.ready) return this.ready;
    const trains = this.lines.map((line) => line.json).filter(Boolean);
    return new ReadyAnswer(`{"trains":[${trains.join()}]}`);
  }
}
