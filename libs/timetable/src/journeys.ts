import type { Stretch } from '@railseat/seating';
import { at } from './at';
import { type Day, DAY_SECONDS } from './days';
import type { Route } from './route';
import type { Run } from './run';
import type { Station } from './stations';

export interface Journey extends Stretch {
  readonly run: Run;
}

export interface Ride extends Stretch {
  readonly serviceDay: Day;
}

/**
 * The ways to ride a route between two stations, boarding on a local date. A loop can offer one
 * run's passenger several; the quickest is taken.
 */
export function ridesOn(route: Route, from: Station, to: Station, boardingDay: Day): Ride[] {
  const rides: Ride[] = [];
  const seconds = (ride: Stretch): number =>
    at(route.arrivals, ride.toStop) - at(route.departures, ride.fromStop);
  let toStop = -1;
  for (let fromStop = route.stops.length - 1; fromStop >= 0; fromStop--) {
    const { station, boarding, alighting } = at(route.stops, fromStop);
    if (toStop >= 0 && boarding && station.code === from.code) {
      for (const serviceDay of serviceDays(route, fromStop, boardingDay)) {
        const ride = { serviceDay, fromStop, toStop };
        const rival = rides.findIndex((other) => other.serviceDay === serviceDay);
        if (rival < 0) rides.push(ride);
        else if (seconds(ride) <= seconds(at(rides, rival))) rides[rival] = ride;
      }
    }
    if (alighting && station.code === to.code) toStop = fromStop;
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
    if (route.calendar.has(day) && leavesOn(day) === boardingDay) days.push(day);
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
