import { Injectable } from '@nestjs/common';
import {
  type ActionAnswer,
  type ActionKind,
  isRefusal,
  KEY_REUSED,
  type Refusal,
  refuse,
} from '@railseat/contracts';
import type { Idempotent } from '@railseat/http';
import { Database } from '@railseat/mysql';
import { Clock } from '@railseat/runtime';
import type { Run, Timetable } from '@railseat/timetable';
import { hash } from 'node:crypto';
import { setTimeout as pause } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { TimetableStore } from '../timetable/timetable-store';
import type { ActionCall } from './action-call';
import { readAction, type RecordedAction } from './action-rows';
import { type Action, ControlRoom, type Forecast, MAX_RUNS_PER_COMMIT } from './control-room';
import type { ActionRequest } from './operations.requests';
import type { Planner } from './plans/plan';
import { runsNamedBy } from './targets';

const ID_LENGTH = 24;
/** Between two commits of one action, so that the sales that waited for the first get through. */
const BREATHER_MS = 100;

/** Takes an action through its runs: first a forecast of them all, then the commits. */
@Injectable()
export class ActionDesk {
  constructor(
    private readonly room: ControlRoom,
    private readonly timetables: TimetableStore,
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  async take(
    kind: ActionKind,
    { by, key }: ActionCall,
    body: ActionRequest,
    planner: Planner,
  ): Promise<Idempotent<ActionAnswer> | Refusal> {
    const id = hash('sha256', JSON.stringify([by, key])).slice(0, ID_LENGTH);
    const request = JSON.parse(JSON.stringify(body)) as Action['request'];
    const isThis = (done: RecordedAction): boolean =>
      done.kind === kind && isDeepStrictEqual(done.request, request);
    const earlier = key === undefined ? [] : await readAction(this.database, id);
    if (!earlier.every(isThis)) return KEY_REUSED;

    const timetable = await this.timetables.refresh();
    const runs = this.openRuns(kind, body, timetable);
    const acted = new Set(earlier.map(({ runId }) => runId));
    const remaining = isRefusal(runs) ? [] : runs.filter((run) => !acted.has(run.id));
    if (earlier.length > 0 && remaining.length === 0)
      return { body: answerOf(id, kind, earlier), replayed: true };
    if (isRefusal(runs)) return runs;

    const plan: Planner = (state) => closedRefusal(kind, state.run, state.nowMs) ?? planner(state);
    const forecasts = await this.room.forecast(plan, remaining, timetable);
    if (isRefusal(forecasts)) return forecasts;
    const outcomes = forecasts.map(({ outcome }) => outcome);
    if (key === undefined) return { body: { kind, runs: outcomes }, replayed: false };
    const objection = forecasts.find((forecast) => forecast.objection)?.objection;
    if (objection) return { ...objection, runs: outcomes };

    for (const [index, runIds] of [...batchesOf(forecasts)].entries()) {
      if (index > 0) await pause(BREATHER_MS);
      const refusal = await this.room.act({ id, kind, by, request, plan }, runIds);
      if (refusal) return { ...refusal, appliedRunIds: [...acted] };
      for (const runId of runIds) acted.add(runId);
    }
    const done = await readAction(this.database, id);
    return done.every(isThis) ? { body: answerOf(id, kind, done), replayed: false } : KEY_REUSED;
  }

  /** A range passes over the runs that can no longer take the action, unless that is all of them. */
  private openRuns(
    kind: ActionKind,
    request: ActionRequest,
    timetable: Timetable,
  ): Run[] | Refusal {
    const named = runsNamedBy(request, timetable);
    if (isRefusal(named)) return named;
    const refusals = named.map((run) => closedRefusal(kind, run, this.clock.now()));
    const open = named.filter((_, index) => !refusals[index]);
    if (open.length > 0) return open;
    return refusals.at(-1) ?? refuse('not-found', 'The train does not run on these dates');
  }
}

function closedRefusal(kind: ActionKind, run: Run, nowMs: number): Refusal | undefined {
  if (nowMs >= run.endMs) return refuse('too-late', `${run.train} of ${run.date} has arrived`);
  if (kind === 'swap' && nowMs >= run.departureMs(0))
    return refuse('too-late', `${run.train} of ${run.date} has left`);
  if (kind === 'cancel' || run.controls?.cancelledAtMs === undefined) return undefined;
  return refuse('run-cancelled', `${run.train} is cancelled on ${run.date}`);
}

/** Every sale waits for a commit, so none takes more than one run whose holds must be read. */
function* batchesOf(forecasts: readonly Forecast[]): Generator<string[]> {
  let runIds: string[] = [];
  for (const { outcome, isHeavy } of forecasts) {
    runIds.push(outcome.runId);
    if (!isHeavy && runIds.length < MAX_RUNS_PER_COMMIT) continue;
    yield runIds;
    runIds = [];
  }
  if (runIds.length > 0) yield runIds;
}

function answerOf(
  actionId: string,
  actionKind: ActionKind,
  done: readonly RecordedAction[],
): ActionAnswer {
  const runs = done.map(({ id, kind, by, at, request, ...outcome }) => outcome);
  return { id: actionId, kind: actionKind, runs };
}
