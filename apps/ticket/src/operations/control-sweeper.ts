import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Clock, inChunks, Loop } from '@railseat/runtime';
import { noChanges, type Timetable } from '@railseat/timetable';
import { randomUUID } from 'node:crypto';
import { pace } from '../timetable/pace';
import { KEPT_AFTER_ARRIVAL_MS } from '../timetable/past-runs';
import { Publisher } from '../timetable/publisher';
import { TimetableStore } from '../timetable/timetable-store';
import { ControlRoom, MAX_RUNS_PER_COMMIT } from './control-room';
import type { Planner } from './plans/plan';
import { planEndQuotas, quotaEndMs } from './plans/quotas';

const PAUSE_MS = 1000;

const endDueQuotas: Planner = (state) =>
  planEndQuotas(state, (quota) => quotaEndMs(state.run, quota) <= state.nowMs);

/**
 * Ends quotas at their time, by a commit rather than by the clock, so that the waitlist is served
 * before open sale. It also forgets the controls of runs that are long over.
 */
@Injectable()
export class ControlSweeper implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly loop = new Loop('The sweep of quotas', PAUSE_MS, () => this.sweep());
  private idle?: { readonly timetable: Timetable; readonly untilMs: number };

  constructor(
    private readonly room: ControlRoom,
    private readonly publisher: Publisher,
    private readonly timetables: TimetableStore,
    private readonly clock: Clock,
  ) {}

  onApplicationBootstrap(): void {
    this.loop.start();
  }

  onModuleDestroy(): Promise<void> {
    return this.loop.stop();
  }

  private async sweep(): Promise<void> {
    const timetable = this.timetables.current;
    const nowMs = this.clock.now();
    if (this.idle?.timetable === timetable && nowMs < this.idle.untilMs) return;
    const [ending, forgotten] = [[] as string[], [] as string[]];
    const pause = pace();
    let untilMs = Infinity;
    for (const [runId, { quotas = [] }] of timetable.controls) {
      const run = timetable.run(runId);
      const forgetMs = run ? run.endMs + KEPT_AFTER_ARRIVAL_MS : -Infinity;
      const quotaMs = run ? Math.min(...quotas.map((quota) => quotaEndMs(run, quota))) : Infinity;
      if (forgetMs <= nowMs) forgotten.push(runId);
      else if (quotaMs <= nowMs) ending.push(runId);
      untilMs = Math.min(untilMs, forgetMs, quotaMs);
      await pause();
    }
    this.idle = { timetable, untilMs };
    for (const runIds of inChunks(ending, MAX_RUNS_PER_COMMIT)) {
      const action = {
        id: randomUUID(),
        kind: 'end-quota',
        by: null,
        request: {},
        plan: endDueQuotas,
      } as const;
      await this.room.act(action, runIds);
    }
    if (forgotten.length > 0) await this.forget(forgotten);
  }

  private forget(runIds: readonly string[]): Promise<void> {
    return this.publisher.alone(async (_, before, publish) => {
      const changes = noChanges();
      for (const runId of runIds.filter((id) => before.controls.has(id))) {
        changes.controls.set(runId, null);
        if (before.pins.has(runId)) changes.pins.set(runId, null);
      }
      if (changes.controls.size > 0) await publish(changes);
    });
  }
}
