import type { Stretch } from '@railseat/seating';
import { at } from './at';
import { type Day, DAY_SECONDS } from './days';
import type { Route } from './route';
import type { Run } from './run';

export interface Journey extends Stretch {
  readonly run: Run;
}

export interface Ride extends Stretch {
  readonly serviceDay: Day;
}

/**
 * The ways to ride a route between its calls at two stations, boarding on a local date. A loop can
 * offer one run's passenger several; the quickest is taken.
 */
export function ridesOn(
  route: Route,
  fromStops: readonly number[],
  toStops: readonly number[],
  boardingDay: Day,
): Ride[] {
  const rides: Ride[] = [];
  const seconds = (ride: Stretch): number =>
    at(route.arrivals, ride.toStop) - at(route.departures, ride.fromStop);
  for (const fromStop of fromStops) {
    const toStop = toStops.find((stop) => stop > fromStop && at(route.stops, stop).alighting);
    if (toStop === undefined || !at(route.stops, fromStop).boarding) continue;
    for (const serviceDay of serviceDays(route, fromStop, boardingDay)) {
      const ride = { serviceDay, fromStop, toStop };
      const rival = rides.findIndex((other) => other.serviceDay === serviceDay);
      if (rival < 0) rides.push(ride);
      else if (seconds(ride) < seconds(at(rides, rival))) rides[rival] = ride;
    }
  }
  return rides;
}

/** Usually one, but a date on which the clocks change can see two departures or none. */
function serviceDays(route: Route, stop: number, boardingDay: Day): Day[] {
  const seconds = at(route.departures, stop);
  const { zone } = at(route.stops, stop);
  const leavesOn = (day: Day): Day =>
    zone.dayAt(route.zone.serviceDayStartMs(day) + seconds * 1000);
  const guess = boardingDay - Math.floor(seconds / DAY_SECONDS);
  const likely = guess + boardingDay - leavesOn(guess);
  const days: Day[] = [];
  for (let day = likely - 1; day <= likely + 1; day++) {
    if (leavesOn(day) === boardingDay && route.calendar.has(day)) days.push(day);
  }
  return days;
}

export function byDeparture(a: Journey, b: Journey): number {
  return (
    a.run.departureMs(a.fromStop) - b.run.departureMs(b.fromStop) ||
    a.run.arrivalMs(a.toStop) - b.run.arrivalMs(b.toStop) ||
    Number(a.run.id > b.run.id) - Number(a.run.id < b.run.id)
  );
}
