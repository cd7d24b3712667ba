import {
  type ChangeReport,
  listed,
  MAX_LISTED_IN_REPORT,
  type TouchedOrder,
} from '@railseat/contracts';
import type { Sql } from '@railseat/mysql';
import { inChunks } from '@railseat/runtime';
import {
  type Booking,
  type Changes,
  DAY_MS,
  dateOf,
  isUntouched,
  judge,
  namesOf,
  parseRunId,
  type Pause,
  type Run,
  type SoldRun,
  Succession,
  type Timetable,
  type Verdict,
} from '@railseat/timetable';
import { KEPT_AFTER_ARRIVAL_MS } from './past-runs';
import { readBookings, readRunRows, readSeatVersions } from './sold-runs';

const VERSIONS_PER_READ = 1000;
const RUNS_PER_READ = 20;

export interface JudgedRun extends SoldRun, Verdict {}

interface Touched extends Omit<SoldRun, 'bookings'> {
  /** Of its seats, when it was last judged. */
  version?: string;
}

/** What a change would do to the runs that have tickets. */
export class TicketCheck {
  private readonly succession: Succession;
  private readonly trains: string[];
  private readonly fromDate: string;
  private readonly seen = new Set<string>();
  private readonly touched: Touched[] = [];
  private readonly judged = new Map<string, JudgedRun>();

  constructor(
    private readonly before: Timetable,
    after: Timetable,
    changes: Changes,
    private readonly nowMs: number,
  ) {
    this.succession = new Succession(before, after);
    this.trains = affectedTrains(before, changes);
    const oldestMs = nowMs - KEPT_AFTER_ARRIVAL_MS - longestRunMs(before, this.trains);
    let fromDay = Math.floor(oldestMs / DAY_MS) - 1;
    // A pinned run can be longer than its train now is, and can have moved to another date.
    for (const runId of before.pins.keys())
      fromDay = Math.min(fromDay, parseRunId(runId)?.day ?? fromDay);
    this.fromDate = dateOf(fromDay);
  }

  /** Judges the runs whose seats have changed since it last looked, and gives them. */
  async update(sql: Sql, pause: Pause): Promise<JudgedRun[]> {
    await this.findTouched(sql, pause);
    const stale: Touched[] = [];
    for (const some of inChunks(this.touched, VERSIONS_PER_READ)) {
      const versions = await readSeatVersions(
        sql,
        some.map(({ run }) => run.id),
      );
      for (const touched of some) {
        const version = versions.get(touched.run.id) ?? '';
        if (touched.version !== version) stale.push(touched);
        touched.version = version;
      }
    }
    const fresh: JudgedRun[] = [];
    for (const some of inChunks(stale, RUNS_PER_READ)) {
      const bookings = await readBookings(
        sql,
        some.map(({ run }) => run.id),
      );
      for (const { run, soldAs } of some) {
        const sold = { run, soldAs, bookings: bookings.get(run.id) ?? [] };
        const judged = { ...sold, ...judge(sold, this.succession.of(run), this.nowMs) };
        this.judged.set(run.id, judged);
        fresh.push(judged);
        await pause();
      }
    }
    return fresh;
  }

  private async findTouched(sql: Sql, pause: Pause): Promise<void> {
    for await (const rows of readRunRows(sql, this.trains, this.fromDate)) {
      for (const { id, train } of rows) {
        if (this.seen.has(id)) continue;
        this.seen.add(id);
        const run = this.before.run(id);
        if (run && !this.isForgotten(run) && !isUntouched(run, this.succession.of(run))) {
          this.touched.push({ run, soldAs: train });
        }
        await pause();
      }
    }
  }

  /** The pinned runs that ended too long ago to be kept in memory. */
  forgottenRunIds(): string[] {
    const runs = [...this.before.pins.keys()].flatMap((runId) => this.before.run(runId) ?? []);
    return runs.filter((run) => this.isForgotten(run)).map((run) => run.id);
  }

  /** The orders that the change touches, as a report lists them. */
  orders(): Pick<ChangeReport, 'stranded' | 'disrupted'> {
    const [stranded, disrupted] = [listed<TouchedOrder>([]), listed<TouchedOrder>([])];
    for (const judged of this.judged.values()) {
      const lost = new Map(judged.stranded.map(({ booking, reason }) => [booking, reason]));
      const disruption = disruptionOf(judged);
      for (const booking of judged.bookings) {
        const [list, reason] = lost.has(booking)
          ? [stranded, lost.get(booking)]
          : [disrupted, disruption];
        if (reason && ++list.count <= MAX_LISTED_IN_REPORT) {
          list.items.push(touchedOrder(judged.run, booking, reason));
        }
      }
    }
    return { stranded, disrupted };
  }

  private isForgotten(run: Run): boolean {
    return run.endMs + KEPT_AFTER_ARRIVAL_MS < this.nowMs;
  }
}

/** Passengers are told when what their tickets say is no longer so. */
export function disruptionOf({ run, changes }: JudgedRun): string | undefined {
  if (changes.includes('times')) return `${run.train} runs at new times`;
  if (changes.includes('number')) return `${run.train} runs under another number`;
  return undefined;
}

function touchedOrder(run: Run, booking: Booking, reason: string): TouchedOrder {
  const { orderId, fromStop, toStop } = booking;
  const seats = booking.seats.map((index) => {
    const { coach, label } = run.layout.seat(index);
    return { coach, seat: label };
  });
  return {
    orderId,
    runId: run.id,
    train: run.train,
    date: run.date,
    fromStop,
    toStop,
    seats,
    reason,
  };
}

/** The numbers under which the runs that a change can reach were first sold. */
function affectedTrains(before: Timetable, { trains, consists }: Changes): string[] {
  const numbers = new Set<string>();
  for (const [number, train] of trains) {
    for (const name of train ? namesOf(train) : [number]) numbers.add(name);
  }
  for (const { definition } of consists.size > 0 ? before.trains.values() : []) {
    if (definition.variants.some(({ consist }) => consist && consists.has(consist))) {
      numbers.add(definition.number);
    }
  }
  const pins = [...before.pins.values()].filter((route) => numbers.has(route.train.number));
  return [...new Set([...numbers, ...pins.map(({ pin }) => pin.soldAs)])];
}

/** From the start of the service day. */
function longestRunMs(timetable: Timetable, numbers: readonly string[]): number {
  let seconds = 0;
  for (const number of numbers) {
    for (const { arrivals } of timetable.train(number)?.routes ?? []) {
      seconds = Math.max(seconds, arrivals.at(-1) ?? 0);
    }
  }
  return seconds * 1000;
}
