import { Injectable } from '@nestjs/common';
import {
  type FieldError,
  type HoldRequest,
  invalid,
  type Refusal,
  refuse,
} from '@railseat/contracts';
import { readSettings, setting } from '@railseat/runtime';
import type { Stretch } from '@railseat/seating';
import type { Run, Timetable } from '@railseat/timetable';

const DAY_MS = 86_400_000;

/** When a stop's tickets can be bought, and the checks that need no seat. */
@Injectable()
export class SaleRules {
  private readonly policy = readSettings({
    holdSeconds: setting.integer(1, 86_400).default(1200),
    saleDays: setting.integer(1, 366).default(15),
    saleClosesMinutes: setting.integer(0, 1440).default(5),
  });

  /** Midnight at the stop, on the first of the sale's days. The last is the day of boarding. */
  opensAtMs(run: Run, stop: number): number {
    const firstDayMs = Date.parse(run.boardingDate(stop)) - (this.policy.saleDays - 1) * DAY_MS;
    return run.localTimeMs(stop, new Date(firstDayMs).toISOString().slice(0, 10), 0);
  }

  closesAtMs(run: Run, stop: number): number {
    return run.departureMs(stop) - this.policy.saleClosesMinutes * 60_000;
  }

  /** On a whole second, as it is shown, and never after the train has left. */
  expiresAtMs(run: Run, stop: number, nowMs: number): number {
    const dueMs = (Math.ceil(nowMs / 1000) + this.policy.holdSeconds) * 1000;
    return Math.min(dueMs, run.departureMs(stop));
  }

  /** The run, if the request is for something that is on sale. */
  admit(request: HoldRequest, timetable: Timetable, nowMs: number): Run | Refusal {
    const run = timetable.run(request.runId);
    if (!run) return noSuchRun();
    const errors = [...stretchErrors(run, request), ...classErrors(run, request)];
    if (errors.length > 0) return invalid(errors);
    return this.windowRefusal(run, request.fromStop, nowMs) ?? fareRefusal(run, request) ?? run;
  }

  private windowRefusal(run: Run, stop: number, nowMs: number): Refusal | undefined {
    const closesAtMs = this.closesAtMs(run, stop);
    if (nowMs >= closesAtMs) {
      return refuse('not-on-sale', `Sale closed at ${run.formatAt(stop, closesAtMs)}`);
    }
    const opensAtMs = this.opensAtMs(run, stop);
    if (nowMs >= opensAtMs) return undefined;
    const saleOpensAt = run.formatAt(stop, opensAtMs);
    return refuse('not-on-sale', `Sale opens at ${saleOpensAt}`, { saleOpensAt });
  }
}

export function noSuchRun(): Refusal {
  return refuse('not-found', 'No run has this runId');
}

export function stretchErrors(run: Run, { fromStop, toStop }: Stretch): FieldError[] {
  const lastStop = run.stops.length - 1;
  if (fromStop >= lastStop) {
    return [{ pointer: '/fromStop', detail: `must be before the last stop, ${lastStop}` }];
  }
  if (toStop <= fromStop || toStop > lastStop) {
    return [{ pointer: '/toStop', detail: `must be after fromStop, and at most ${lastStop}` }];
  }
  return [];
}

function classErrors({ layout }: Run, { passengers }: HoldRequest): FieldError[] {
  return passengers.flatMap((passenger, index) => {
    if (layout.classes.includes(passenger.class)) return [];
    const detail = `must be a class of this train: ${layout.classes.join(', ')}`;
    return { pointer: `/passengers/${index}/class`, detail };
  });
}

function fareRefusal(run: Run, request: HoldRequest): Refusal | undefined {
  const unsold = request.passengers.find((rider) => run.price(request, rider.class) === undefined);
  return unsold && refuse('not-on-sale', `This stretch is not sold in class ${unsold.class}`);
}
