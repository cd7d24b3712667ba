import { isRefusal, type Refusal, refuse } from '@railseat/contracts';
import type { Layout, Occupancy } from '@railseat/seating';
import { MINUTE_MS, type Quota, type Run, type RunControls } from '@railseat/timetable';
import { keptStretchOf, Restrictions } from '../../booking/restrictions';
import { SeatNames } from '../../booking/seat-names';
import type { QuotaRequest } from '../operations.requests';
import { endsNamed, invalidField } from '../targets';
import type { Plan, RunState } from './plan';

/** Each can double the kinds of journey that search must count apart. */
const MAX_QUOTAS_PER_RUN = 8;

export function quotaEndMs(run: Run, { until, fromStop = 0 }: Quota): number {
  if ('atMs' in until) return until.atMs;
  return run.departureMs(fromStop) - until.minutesBeforeDeparture * MINUTE_MS;
}

export function planQuota(
  { run, nowMs, occupancy }: RunState,
  request: QuotaRequest,
): Plan | Refusal {
  const asked = quotaNamed(run, request);
  if (isRefusal(asked)) return asked;
  const { quotas = [] } = run.controls ?? {};
  const others = quotas.filter(({ name }) => name !== asked.name);
  if (quotaEndMs(run, asked) <= nowMs) {
    // The first days of a range may be past their time of release, and simply get no quota.
    if (request.runId === undefined && !request.until)
      return { controls: { ...run.controls, quotas: others }, seats: 0 };
    return invalidField(
      request.until ? 'until' : 'untilMinutesBeforeDeparture',
      'must be in the future',
    );
  }
  if (others.length >= MAX_QUOTAS_PER_RUN) {
    return refuse('too-large', `A run can have ${MAX_QUOTAS_PER_RUN} quotas`);
  }
  const seats = quotas.find(({ name }) => name === asked.name)?.seats ?? [];
  const wanted = [...others, { ...asked, seats }].sort((a, b) => (a.name < b.name ? -1 : 1));
  const controls = withQuotasFilled(
    run,
    { ...run.controls, quotas: wanted },
    run.layout,
    occupancy,
    asked.name,
  );
  return {
    controls,
    seats: controls.quotas?.find(({ name }) => name === asked.name)?.seats.length,
  };
}

export function planEndQuotas({ run }: RunState, ends: (quota: Quota) => boolean): Plan {
  return {
    controls: { ...run.controls, quotas: run.controls?.quotas?.filter((quota) => !ends(quota)) },
  };
}

/**
 * Brings each quota, or only the named one, to its size. It keeps the seats that it has, and takes
 * free ones from the rear of the train, so that its parties can sit together.
 */
export function withQuotasFilled(
  { stops }: Run,
  controls: RunControls,
  layout: Layout,
  occupancy: Occupancy,
  onlyName?: string,
): RunControls {
  const { blocked, quotas } = new Restrictions({ stops, controls }, layout);
  const taken = occupancy.plus(blocked);
  const kept = new Set(quotas.flatMap(({ seats }) => seats));
  const names = SeatNames.of(layout);
  const filled = quotas.map(({ quota, seats: own }) => {
    if ((onlyName ?? quota.name) !== quota.name) return quota;
    const stretch = keptStretchOf(quota, taken.legCount);
    const free = layout
      .seatsOf(quota.class)
      .filter((seat) => !kept.has(seat) && taken.isFree(seat.index, stretch));
    const seats = [...own, ...free.reverse()].slice(0, quota.size);
    for (const seat of seats) kept.add(seat);
    return { ...quota, seats: seats.map((seat) => [seat.coach, names.nameOf(seat)] as const) };
  });
  return { ...controls, quotas: filled };
}

function quotaNamed(run: Run, request: QuotaRequest): Quota | Refusal {
  const { name, seats: size, minLegs, until, untilMinutesBeforeDeparture: minutes } = request;
  const classSize = run.layout.seatsOf(request.class).length;
  if (classSize === 0)
    return invalidField('class', `must be a class of this train: ${run.layout.classes.join(', ')}`);
  if (size > classSize) return invalidField('seats', `must be at most ${classSize} on ${run.date}`);
  const ends = endsNamed(run, request);
  if (isRefusal(ends)) return ends;
  if ((ends.fromStop ?? ends.toStop ?? minLegs) === undefined) {
    return invalidField('minLegs', 'is required, or else a stop to board at or to reach');
  }
  const legsLeft = run.stops.length - 1 - (ends.fromStop ?? 0);
  if ((minLegs ?? 0) > legsLeft)
    return invalidField('minLegs', `must be at most ${legsLeft} on ${run.date}`);
  const quota = { name, class: request.class, size, seats: [], ...ends, minLegs };
  if (until !== undefined && minutes === undefined)
    return { ...quota, until: { atMs: Date.parse(until) } };
  if (until === undefined && minutes !== undefined)
    return { ...quota, until: { minutesBeforeDeparture: minutes } };
  return invalidField('until', 'is required, or else untilMinutesBeforeDeparture, but not both');
}
