import { Calendar, type CalendarDefinition, dayOf, MAX_VARIANTS } from '@railseat/timetable';
import { type Findings, UnusableValue } from '../findings';
import type { Journey } from './journey';

const byNumber = new Intl.Collator('en', { numeric: true }).compare;

/** Journeys that one set of seats makes. */
export interface SameTrain {
  readonly number: string;
  readonly aliases: readonly string[];
  readonly journeys: readonly [Journey, ...Journey[]];
}

/** Distances are left out: two listings of one train can disagree on them. */
const scheduleOf = ({ calls }: Journey): string =>
  calls.map((call) => `${call.station}\t${call.arrival}\t${call.departure}`).join('\n');

/**
 * Journeys belong to one train when they share a number or, unless `keepIdentical`, a schedule and
 * a day. A train that changes its number is listed under each, and selling both would sell each
 * seat twice.
 */
export function groupByTrain(
  journeys: readonly Journey[],
  keepIdentical: boolean,
  findings: Findings,
): SameTrain[] {
  const numbers = new LinkedNumbers();
  for (const journey of journeys)
    for (const alias of journey.numbers) numbers.link(journey.numbers[0], alias);

  // In order of number, so that the order of a file's rows does not decide a train's name.
  const sorted = journeys.toSorted((a, b) => byNumber(a.numbers[0], b.numbers[0]));
  const schedules = new Map<string, TakenDays>();
  const remaining = new Map<Journey, CalendarDefinition | undefined>();
  for (const journey of sorted.toSorted(
    (a, b) => Number('dates' in a.calendar) - Number('dates' in b.calendar),
  )) {
    const [number] = journey.numbers;
    const key = (keepIdentical ? numbers.rootOf(number) : '') + scheduleOf(journey);
    const taken = schedules.get(key) ?? new TakenDays();
    schedules.set(key, taken);
    findings.attempt({ file: journey.file, row: journey.calls[0]?.row, train: number }, () => {
      const { twins, rest } = taken.take(journey);
      remaining.set(journey, rest);
      for (const twin of twins) {
        if (numbers.link(twin, number)) findings.note('aliases', `${number} = ${twin}`);
        else findings.note('listed-twice', number);
      }
    });
  }

  const trains = new Map<string, { numbers: Set<string>; journeys: Journey[] }>();
  for (const journey of sorted.filter((each) => remaining.has(each))) {
    const root = numbers.rootOf(journey.numbers[0]);
    const train = trains.get(root) ?? { numbers: new Set(), journeys: [] };
    trains.set(root, train);
    for (const number of journey.numbers) train.numbers.add(number);
    const calendar = remaining.get(journey);
    if (calendar) train.journeys.push({ ...journey, calendar });
  }
  return [...trains.values()].flatMap((train) => {
    const [number, ...aliases] = train.numbers;
    const [first, ...others] = train.journeys;
    return number && first ? [{ number, aliases, journeys: [first, ...others] as const }] : [];
  });
}

/** Sets of numbers that name one train. */
class LinkedNumbers {
  private readonly parents = new Map<string, string>();

  rootOf(number: string): string {
    let root = number;
    for (let parent; (parent = this.parents.get(root)) !== undefined;) root = parent;
    if (root !== number) this.parents.set(number, root);
    return root;
  }

  /** False when they were linked already. */
  link(a: string, b: string): boolean {
    const [root, other] = [this.rootOf(a), this.rootOf(b)];
    if (root !== other) this.parents.set(other, root);
    return root !== other;
  }
}

/** The days on which one schedule is already run. Weekly calendars must be taken before lists of dates. */
class TakenDays {
  private readonly weekly: Journey[] = [];
  private byDate?: Map<string, Journey>;

  /** Gives the numbers that have some of the journey's days, and the days that are left to it. */
  take(journey: Journey): { twins: Set<string>; rest?: CalendarDefinition } {
    const { calendar } = journey;
    if (!calendar.dates) return this.takeWeekly(journey);
    const byDate = (this.byDate ??= new Map<string, Journey>());
    const weekly = this.weekly.map((owner) => ({ owner, days: new Calendar(owner.calendar) }));
    const twins = new Set<string>();
    const dates = calendar.dates.filter((date) => {
      const twin = byDate.get(date) ?? weekly.find(({ days }) => days.has(dayOf(date)))?.owner;
      if (twin) twins.add(twin.numbers[0]);
      else byDate.set(date, journey);
      return !twin;
    });
    return { twins, rest: dates.length > 0 ? { dates } : undefined };
  }

  private takeWeekly(journey: Journey): { twins: Set<string>; rest?: CalendarDefinition } {
    const twin = this.weekly.find((other) => shareADay(other, journey));
    if (!twin) {
      if (this.weekly.length === MAX_VARIANTS)
        throw new UnusableValue(`its schedule is listed with more than ${MAX_VARIANTS} calendars`);
      this.weekly.push(journey);
      return { twins: new Set(), rest: journey.calendar };
    }
    if (JSON.stringify(twin.calendar) === JSON.stringify(journey.calendar))
      return { twins: new Set([twin.numbers[0]]) };
    throw new UnusableValue(
      `it repeats the schedule of ${twin.numbers[0]} (row ${twin.calls[0]?.row ?? 0}) on some of its days only; give both the same days, or pass --keep-identical if they are two trains`,
    );
  }
}

function shareADay(a: Journey, b: Journey): boolean {
  return new Calendar(a.calendar).sharesADayWith(new Calendar(b.calendar));
}

/** Two listings of a train that are under way at once are an old and a new one, not two trains. */
export function demandOneAtATime(journeys: readonly Journey[]): void {
  // The validator refuses more, and comparing them all would be slow.
  const trips = journeys.slice(0, MAX_VARIANTS).map(({ calls, calendar }) => ({
    row: calls[0]?.row ?? 0,
    start: calls[0]?.departure ?? 0,
    end: calls.at(-1)?.arrival ?? 0,
    days: new Calendar(calendar),
  }));
  for (const [index, trip] of trips.entries()) {
    const rival = trips
      .slice(0, index)
      .find(
        ({ start, end, days }) =>
          start < trip.end && trip.start < end && days.sharesADayWith(trip.days),
      );
    if (!rival) continue;
    throw new UnusableValue(
      `row ${rival.row} has it under way at the same time on the same day, so its seats would be sold twice; give each listing its own dates, or pass --keep-identical if they are two trains`,
      trip.row,
    );
  }
}
