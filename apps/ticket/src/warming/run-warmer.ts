import { Inject, Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import type { WarmReport } from '@railseat/contracts';
import { Clock, inChunks, Loop } from '@railseat/runtime';
import { DAY_MS, dayOf, MINUTE_MS, type Run } from '@railseat/timetable';
import { SaleRules } from '../booking/sale-rules';
import { POLICY, type Policy } from '../policy/policy';
import { RedisSeats } from '../seat-cache/redis-seats';
import { SeatCache } from '../seat-cache/seat-cache';
import { pace } from '../timetable/pace';
import { TimetableStore } from '../timetable/timetable-store';
import { datesOnSale } from './sale-days';

type Route = Run['route'];

const TICK_MS = 500;
/** Within the default trust time, so that the first orders find the copy still trusted. */
const LEAD_MS = 5000;
const RUNS_PER_LOAD = 250;

/** Loads runs into Redis ahead of demand: just before their release, or when asked. */
@Injectable()
export class RunWarmer implements OnModuleInit, OnModuleDestroy {
  private doneMinuteMs = 0;
  private readonly loop = new Loop('Loading runs before their release', TICK_MS, () => this.tick());

  constructor(
    @Inject(POLICY) private readonly policy: Policy,
    private readonly timetables: TimetableStore,
    private readonly rules: SaleRules,
    private readonly cache: SeatCache,
    private readonly redis: RedisSeats,
    private readonly clock: Clock,
  ) {}

  onModuleInit(): void {
    this.loop.start();
  }

  onModuleDestroy(): Promise<void> {
    return this.loop.stop();
  }

  /** Loads one service date's runs that are on sale. Without a date, it takes the first that can be. */
  async warm(given: string | undefined): Promise<WarmReport> {
    const nowMs = this.clock.now();
    const dates = datesOnSale(this.policy, nowMs);
    const date = given ?? dates[0] ?? '';
    const day = dayOf(date);
    const runs = await this.load((route) =>
      this.runsOn(route, [day]).filter(
        (run) => nowMs >= this.rules.firstSaleDayMs(run) && nowMs < run.endMs,
      ),
    );
    return { date, runs, nextDate: dates.find((other) => other > date) };
  }

  /** Release times are whole minutes. */
  private async tick(): Promise<void> {
    const minuteMs = Math.floor((this.clock.now() + LEAD_MS) / MINUTE_MS) * MINUTE_MS;
    if (minuteMs <= Math.max(this.doneMinuteMs, this.clock.now())) return;
    const { days, releaseTime, releaseTimeByStation } = this.policy.sale;
    const times = [releaseTime, ...Object.values(releaseTimeByStation)];
    // Nearly every minute is no release time in any zone, which is quick to see.
    const verdicts = new Map<Route['zone'], boolean>();
    const releases = ({ zone }: Route['stops'][number]): boolean => {
      if (verdicts.has(zone)) return verdicts.get(zone) === true;
      const local = zone.format(minuteMs);
      verdicts.set(
        zone,
        times.some((time) => local.includes(`T${time}`)),
      );
      return verdicts.get(zone) === true;
    };
    await this.load((route) => {
      if (!route.stops.some(releases)) return [];
      const lastDay = route.zone.dayAt(minuteMs) + days;
      const tripDays = Math.ceil(((route.arrivals.at(-1) ?? 0) * 1000) / DAY_MS);
      const serviceDays = Array.from({ length: tripDays + 2 }, (_, back) => lastDay - back);
      return this.runsOn(route, serviceDays).filter((run) =>
        run.stops.some(
          ({ boarding }, stop) => boarding && this.rules.opensAtMs(run, stop) === minuteMs,
        ),
      );
    });
    this.doneMinuteMs = minuteMs;
  }

  private runsOn(route: Route, days: readonly number[]): Run[] {
    return days.flatMap((day) =>
      route.calendar.has(day) ? (this.timetables.current.runOf(route, day) ?? []) : [],
    );
  }

  /** Gives the number of runs. It fails if Redis is down, since nothing would be gained. */
  private async load(choose: (route: Route) => Run[]): Promise<number> {
    const { trains, pins } = this.timetables.current;
    const pause = pace();
    const runIds: string[] = [];
    for (const routes of [...[...trains.values()].map((train) => train.routes), pins.values()]) {
      for (const route of routes) runIds.push(...choose(route).map((run) => run.id));
      await pause();
    }
    for (const some of inChunks(runIds, RUNS_PER_LOAD)) {
      await this.cache.reload(await this.redis.read(some));
    }
    return runIds.length;
  }
}
