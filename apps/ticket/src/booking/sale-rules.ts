import { Inject, Injectable } from '@nestjs/common';
import { type FieldError, invalid, type Refusal, refuse } from '@railseat/contracts';
import { meets, type Stretch } from '@railseat/seating';
import type { Run, Timetable } from '@railseat/timetable';
import { POLICY, type Policy } from '../policy/policy';
import { isStopped } from './restrictions';
import type { SeatRequest } from './seat-picker';

/** When a stop's tickets can be bought, and the checks that need no seat. */
@Injectable()
export class SaleRules {
  private readonly releaseMinutes: number;
  private readonly releaseMinutesByStation: ReadonlyMap<string, number>;

  constructor(@Inject(POLICY) private readonly policy: Policy) {
    const { releaseTime, releaseTimeByStation } = policy.sale;
    this.releaseMinutes = minutesOf(releaseTime);
    this.releaseMinutesByStation = new Map(
      Object.entries(releaseTimeByStation).map(([station, time]) => [station, minutesOf(time)]),
    );
  }

  /** The station's release time, on the first of the sale's days. The last is the day of boarding. */
  opensAtMs(run: Run, stop: number): number {
    const { code = '', name = '' } = run.stops[stop]?.station ?? {};
    const ofStation =
      this.releaseMinutesByStation.get(code) ?? this.releaseMinutesByStation.get(name);
    return this.onFirstDayMs(run, stop, ofStation ?? this.releaseMinutes);
  }

  /** Before this, no stop of the run has been on sale. */
  firstSaleDayMs(run: Run): number {
    return this.onFirstDayMs(run, 0, 0);
  }

  closesAtMs(run: Run, stop: number): number {
    return run.departureMs(stop) - this.policy.sale.closesMinutes * 60_000;
  }

  /** On a whole second, as it is shown, and never after the train has left. */
  expiresAtMs(run: Run, stop: number, nowMs: number): number {
    const dueMs = (Math.ceil(nowMs / 1000) + this.policy.holdSeconds) * 1000;
    return Math.min(dueMs, run.departureMs(stop));
  }

  /** The run, if the request is for something that is on sale. */
  admit(
    request: SeatRequest & { readonly runId: string },
    timetable: Timetable,
    nowMs: number,
  ): Run | Refusal {
    const run = timetable.run(request.runId);
    if (!run) return noSuchRun();
    if (run.isCalledOff) return refuse('not-on-sale', 'The run is cancelled');
    const errors = [...stretchErrors(run, request), ...passengerErrors(run, request)];
    if (errors.length > 0) return invalid(errors);
    if (isStopped(run, request)) return refuse('not-on-sale', 'The railway has stopped this sale');
    return this.windowRefusal(run, request.fromStop, nowMs) ?? fareRefusal(run, request) ?? run;
  }

  private onFirstDayMs(run: Run, stop: number, minutes: number): number {
    const firstDay = run.boardingDay(stop) - (this.policy.sale.days - 1);
    return run.localTimeMs(stop, firstDay, minutes);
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

function passengerErrors({ layout }: Run, { passengers }: SeatRequest): FieldError[] {
  return passengers.flatMap(({ class: seatClass, wish }, index) => {
    const seats = layout.seatsOf(seatClass);
    if (seats.length === 0) {
      const detail = `must be a class of this train: ${layout.classes.join(', ')}`;
      return { pointer: `/passengers/${index}/class`, detail };
    }
    if (wish?.seat === undefined) return [];
    const pointer = `/passengers/${index}/wish/seat`;
    if (wish.coach === undefined) return { pointer, detail: 'needs a coach' };
    return seats.some((seat) => meets(seat, wish))
      ? []
      : { pointer, detail: `must be a seat of class ${seatClass}` };
  });
}

function minutesOf(clockTime: string): number {
  const [hours, minutes] = clockTime.split(':');
  return Number(hours) * 60 + Number(minutes);
}

function fareRefusal(run: Run, request: SeatRequest): Refusal | undefined {
  const unsold = request.passengers.find((rider) => run.price(request, rider.class) === undefined);
  return unsold && refuse('not-on-sale', `This stretch is not sold in class ${unsold.class}`);
}
