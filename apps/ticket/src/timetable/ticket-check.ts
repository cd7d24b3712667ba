import type { TouchedOrder } from '@railseat/contracts';
import type { Sql } from '@railseat/mysql';
import {
  type Booking,
  type Changes,
  DAY_MS,
  dateOf,
  dayOf,
  isUntouched,
  judge,
  namesOf,
  noChanges,
  parseRunId,
  type Pause,
  record,
  type Run,
  type SoldRun,
  Succession,
  type Timetable,
  type Verdict,
} from '@railseat/timetable';
import { KEPT_AFTER_ARRIVAL_MS } from './past-runs';
import { readBookings, readRunRows, readSeatVersions } from './sold-runs';

const RUNS_PER_READ = 20;

export interface JudgedRun extends SoldRun, Verdict {}

/** What a change would do to the runs that have tickets. */
export class TicketCheck {
  private readonly succession: Succession;
  private readonly trains: string[];
  private readonly fromDate: string;
  private readonly seen = new Set<string>();
  /** With the version of its seats at which each was last judged. */
  private readonly touched: { run: Run; soldAs: string; version?: string }[] = [];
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

  get runs(): JudgedRun[] {
    return [...this.judged.values()];
  }

  /** Looks at the runs whose seats have changed since it last looked, which at first is all. */
  async update(sql: Sql, pause: Pause): Promise<void> {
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
    for (let start = 0; start < this.touched.length; start += RUNS_PER_READ) {
      const some = this.touched.slice(start, start + RUNS_PER_READ);
      const versions = await readSeatVersions(
        sql,
        some.map(({ run }) => run.id),
      );
      const stale = some.filter(({ run, version }) => version !== (versions.get(run.id) ?? ''));
      const bookings = await readBookings(
        sql,
        stale.map(({ run }) => run.id),
      );
      for (const touched of stale) {
        const { run, soldAs } = touched;
        touched.version = versions.get(run.id) ?? '';
        const sold = { run, soldAs, bookings: bookings.get(run.id) ?? [] };
        this.judged.set(run.id, { ...sold, ...judge(sold, this.succession.of(run), this.nowMs) });
        await pause();
      }
    }
  }

  /** The pins to add, replace and drop. Any change also drops those that are no longer needed. */
  pinChanges(): Changes {
    const changes = noChanges();
    for (const [runId, route] of this.before.pins) {
      const run = this.before.runOf(route, dayOf(route.pin.date));
      if (run && this.isForgotten(run)) changes.pins.set(runId, null);
    }
    for (const { run, pin } of this.judged.values()) {
      record(changes.pins, run.id, this.before.pins.get(run.id)?.pin, pin);
    }
    return changes;
  }

  stranded(): TouchedOrder[] {
    return this.runs.flatMap(({ run, stranded }) =>
      stranded.map(({ booking, reason }) => touchedOrder(run, booking, reason)),
    );
  }

  disrupted(): TouchedOrder[] {
    return this.runs.flatMap((judged) => {
      const reason = disruptionOf(judged);
      const lost = new Set(judged.stranded.map(({ booking }) => booking));
      const kept = reason ? judged.bookings.filter((booking) => !lost.has(booking)) : [];
      return kept.map((booking) => touchedOrder(judged.run, booking, reason ?? ''));
    });
  }

  private isForgotten(run: Run): boolean {
    return run.arrivalMs(run.stops.length - 1) + KEPT_AFTER_ARRIVAL_MS < this.nowMs;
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
