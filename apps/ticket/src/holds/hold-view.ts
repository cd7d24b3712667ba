import type { HoldView, Itinerary } from '@railseat/contracts';
import type { Stretch } from '@railseat/seating';
import type { Run, Timetable } from '@railseat/timetable';
import type { Hold } from './hold';

export function viewOf(hold: Hold, timetable: Timetable): HoldView {
  const { id, runId, kind, version, status, terms } = hold;
  const run = timetable.run(runId);
  const boardingStop = terms.allocations[0]?.fromStop ?? 0;
  const format = (instantMs: number): string =>
    run?.formatAt(boardingStop, instantMs) ?? new Date(instantMs).toISOString();
  return {
    id,
    runId,
    kind,
    version,
    fingerprint: terms.fingerprint,
    requestId: terms.requestId,
    change: terms.change,
    status,
    createdAt: format(hold.createdAtMs),
    expiresAt: format(terms.expiresAtMs),
    currency: terms.currency,
    paymentId: terms.paymentId,
    disruption: terms.disruption,
    allocations: terms.allocations.map((allocation) => ({
      passenger: allocation.passenger,
      fromStop: allocation.fromStop,
      toStop: allocation.toStop,
      class: allocation.class,
      coach: allocation.coach,
      seat: allocation.label,
      berth: allocation.berth,
      amount: allocation.amount,
      wishMet: allocation.wishMet,
      returned: allocation.returned,
      itinerary: run && itineraryOf(run, allocation),
    })),
  };
}

export function itineraryOf(run: Run, { fromStop, toStop }: Stretch): Itinerary {
  const [from, to] = [run.stops[fromStop], run.stops[toStop]];
  if (!from || !to) throw new RangeError(`Run ${run.id} has no stretch ${fromStop}-${toStop}`);
  const [departure, arrival] = [run.departureText(fromStop), run.arrivalText(toStop)];
  return {
    train: from.train,
    from: { stop: fromStop, station: from.station.name, code: from.station.code, time: departure },
    to: { stop: toStop, station: to.station.name, code: to.station.code, time: arrival },
  };
}
