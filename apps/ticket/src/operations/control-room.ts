import { Injectable } from '@nestjs/common';
import { type ActionRecord, isRefusal, type Refusal, type RunOutcome } from '@railseat/contracts';
import { Database } from '@railseat/mysql';
import { Clock, Unavailable } from '@railseat/runtime';
import type { Run, Timetable } from '@railseat/timetable';
import { noSuchRun } from '../booking/sale-rules';
import type { Hold } from '../holds/hold';
import { readLiveHolds } from '../holds/hold-rows';
import { Ledger } from '../holds/ledger';
import type { RunChange } from '../seat-cache/redis-seats';
import { SeatCache } from '../seat-cache/seat-cache';
import { occupancyOf, readSeatPages } from '../seat-cache/seat-pages';
import { pace } from '../timetable/pace';
import { Publisher, type SoleWork } from '../timetable/publisher';
import { TimetableStore } from '../timetable/timetable-store';
import { WaitlistServer } from '../waitlist/waitlist-server';
import { insertActions, readActedRunIds } from './action-rows';
import { carryOut, changesOf, outcomeOf, type RunPlan } from './carry-out';
import type { Planner } from './plans/plan';

export const MAX_RUNS_PER_COMMIT = 50;

export interface Action extends Pick<ActionRecord, 'id' | 'kind' | 'by'> {
  readonly request: ActionRecord['request'] & { readonly reason?: string };
  readonly plan: Planner;
}

export interface Forecast {
  readonly outcome: RunOutcome;
  readonly objection?: Refusal;
  /** Whether the plan had to read the run's holds, which is the slow part. */
  readonly isHeavy: boolean;
}

/**
 * Carries out the operator's actions. Controls are part of a timetable revision, so one commit
 * changes them, the seats and the record, and no sale can act on the controls from before it.
 */
@Injectable()
export class ControlRoom {
  constructor(
    private readonly publisher: Publisher,
    private readonly timetables: TimetableStore,
    private readonly waitlist: WaitlistServer,
    private readonly cache: SeatCache,
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  /** What the action would do, without a lock or a change. */
  async forecast(
    planner: Planner,
    runs: readonly Run[],
    timetable: Timetable,
  ): Promise<Forecast[] | Refusal> {
    const pages = await readSeatPages(
      this.database,
      runs.map(({ id }) => id),
    );
    const pause = pace();
    const forecasts: Forecast[] = [];
    for (const run of runs) {
      const occupancy = occupancyOf(run, pages.get(run.id));
      let isHeavy = false;
      const holds = async (): Promise<Hold[]> => {
        isHeavy = !occupancy.isUntouched;
        return isHeavy ? this.holdsOn(run) : [];
      };
      const plan = await planner({ run, timetable, nowMs: this.clock.now(), occupancy, holds });
      if (isRefusal(plan)) return plan;
      forecasts.push({ outcome: outcomeOf({ ...plan, run }), objection: plan.objection, isHeavy });
      await pause();
    }
    return forecasts;
  }

  /** Acts on all the runs or none, while sales wait. Runs that have had the action are passed over. */
  async act(action: Action, runIds: readonly string[]): Promise<Refusal | undefined> {
    const committed = await this.publisher.alone(this.workOf(action, runIds));
    if (isRefusal(committed)) return committed;
    await this.cache.applyCommit(committed);
    return undefined;
  }

  private async holdsOn(run: Run): Promise<Hold[]> {
    const holds = await readLiveHolds(this.database, [run.id]);
    // After another swap, they would be in coaches that `run` does not have.
    if ((await this.timetables.refresh()).run(run.id)?.route !== run.route) {
      throw new Unavailable('The run is being changed by others');
    }
    return oldestFirst(holds);
  }

  private workOf(action: Action, runIds: readonly string[]): SoleWork<RunChange[] | Refusal> {
    return async (session, before, publish) => {
      const ledger = new Ledger(session, before, this.clock.now());
      const acted = await readActedRunIds(session, action.id);
      const plans = await planAll(
        ledger,
        action.plan,
        runIds.filter((id) => !acted.has(id)),
      );
      if (isRefusal(plans)) return plans;

      // Everything is checked; only writes follow.
      const { id, kind, by, request } = action;
      const at = new Date(ledger.nowMs).toISOString();
      const records = plans.map((plan) => ({ id, kind, by, at, request, ...outcomeOf(plan) }));
      const effective = plans.filter((_, index) => records[index]?.changed);
      if (effective.length > 0) ledger.timetable = await publish(changesOf(effective));
      for (const plan of effective) {
        await carryOut(ledger, plan, request.reason);
        if (plan.controls.cancelledAtMs !== undefined)
          await this.waitlist.closeRun(ledger, plan.run.id);
      }
      await this.waitlist.serve(ledger, [...ledger.freedRunIds]);
      await insertActions(
        session,
        by === null ? records.filter(({ changed }) => changed) : records,
      );
      return ledger.flush();
    };
  }
}

async function planAll(
  ledger: Ledger,
  planner: Planner,
  runIds: readonly string[],
): Promise<RunPlan[] | Refusal> {
  const { timetable, nowMs } = ledger;
  // This also gives each run its row, by which a change of the timetable finds the runs to pin.
  await ledger.lockRuns(runIds);
  const plans: RunPlan[] = [];
  for (const runId of runIds) {
    const run = timetable.run(runId);
    if (!run) return noSuchRun();
    const occupancy = ledger.occupancyOf(runId);
    const holds = async (): Promise<Hold[]> =>
      occupancy.isUntouched ? [] : oldestFirst(await ledger.loadLiveHolds([runId]));
    const plan = await planner({ run, timetable, nowMs, occupancy, holds });
    if (isRefusal(plan)) return plan;
    if (plan.objection) return { ...plan.objection, runs: [outcomeOf({ ...plan, run })] };
    plans.push({ ...plan, run });
  }
  return plans;
}

function oldestFirst(holds: Hold[]): Hold[] {
  return holds.sort((a, b) => a.createdAtMs - b.createdAtMs || (a.id < b.id ? -1 : 1));
}
