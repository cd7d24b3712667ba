import {
  DAY_MS,
  type Run,
  type Timetable,
  type TimetableDocument,
  timetableOf,
  type TrainDefinition,
} from '@railseat/timetable';
import { randomBytes } from 'node:crypto';
import type { Target } from '../target';
import { IMPORT_OPTIONS, nationalCsv } from './national-csv';

/** A stack with fewer trains than this is given the made-up national timetable. */
const MIN_NATIONAL_TRAINS = 1000;
const IMPORT_TIMEOUT_MS = 300_000;
/** Service days from today. Every stop of these runs is inside the 15-day sale window. */
const DAYS_AHEAD = [2, 3, 4, 5, 6, 7, 8, 9, 10, 11];
const RUSH_STOPS = 16;
const OWN_TRAIN_PREFIX = 'BENCH';

export interface National {
  readonly timetable: Timetable;
  readonly runs: readonly Run[];
}

/** The trains that scenarios sell. Run ids are worked out here, as `ticket` works them out. */
export class Timetables {
  private loaded: Promise<National> | undefined;

  constructor(private readonly target: Target) {}

  /** The stack's own timetable if it is large, and else the made-up one, imported on first use. */
  national(): Promise<National> {
    return (this.loaded ??= this.loadNational());
  }

  async hasNational(): Promise<boolean> {
    return (await this.export()).trains.length >= MIN_NATIONAL_TRAINS;
  }

  async importNational(csv = nationalCsv()): Promise<void> {
    await this.target.ticket.post('/v1/admin/imports', {
      token: this.target.adminToken(),
      headers: { 'content-type': 'application/octet-stream' },
      query: IMPORT_OPTIONS,
      body: csv,
      timeoutMs: IMPORT_TIMEOUT_MS,
    });
  }

  /** Unsold runs of new 16-stop trains, with the 1,193 seats of a CR400-16. */
  async freshRuns(count: number): Promise<Run[]> {
    const tag = `${OWN_TRAIN_PREFIX}${randomBytes(3).toString('hex').toUpperCase()}`;
    const trains = Array.from({ length: Math.ceil(count / DAYS_AHEAD.length) }, (_, index) =>
      rushTrain(`${tag}-${index}`),
    );
    const token = this.target.adminToken();
    for (const { number, ...json } of trains) {
      await this.target.ticket.call('PUT', `/v1/admin/trains/${number}`, { token, json });
    }
    return this.runsOf(await timetableOf({ stations: [], consists: [], trains })).slice(0, count);
  }

  private async loadNational(): Promise<National> {
    if (!(await this.hasNational())) await this.importNational();
    const timetable = await timetableOf(await this.export());
    return { timetable, runs: this.runsOf(timetable) };
  }

  private runsOf(timetable: Timetable): Run[] {
    const today = Math.floor(this.target.now() / DAY_MS);
    return [...timetable.trains.values()].flatMap(({ routes }) =>
      routes.flatMap((route) =>
        DAYS_AHEAD.map((ahead) => today + ahead)
          .filter((day) => route.calendar.has(day))
          .map((day) => timetable.calendarRunOf(route, day)),
      ),
    );
  }

  private async export(): Promise<TimetableDocument> {
    const document = await this.target.ticket.get<TimetableDocument>('/v1/admin/timetable', {
      token: this.target.adminToken(),
      timeoutMs: IMPORT_TIMEOUT_MS,
    });
    const trains = document.trains.filter(({ number }) => !number.startsWith(OWN_TRAIN_PREFIX));
    return { ...document, trains };
  }
}

function rushTrain(number: string): TrainDefinition {
  const stops = Array.from({ length: RUSH_STOPS }, (_, stop) => {
    const hour = String(6 + stop).padStart(2, '0');
    return {
      station: `${number} ${stop}`,
      km: 100 * stop,
      ...(stop > 0 && { arrival: `${hour}:00` }),
      ...(stop < RUSH_STOPS - 1 && { departure: `${hour}:05` }),
    };
  });
  const variants = [{ calendar: {}, stops, consist: 'CR400-16', tariff: { rate: 46 } }];
  return { number, timeZone: 'Asia/Shanghai', currency: 'CNY', variants };
}
