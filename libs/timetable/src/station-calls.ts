import { at } from './at';
import type { Route } from './route';
import type { Station } from './stations';

/** A route, and its stops at each of two stations. Nearly every route calls at a station once. */
export interface Link {
  readonly route: Route;
  readonly fromStops: readonly number[];
  readonly toStops: readonly number[];
}

const serials = new WeakMap<Route, number>();
let lastSerial = 0;

function serialOf(route: Route): number {
  if (!serials.has(route)) serials.set(route, ++lastSerial);
  return serials.get(route) as number;
}

/** One station's calls, in flat lists, so that a search touches only the routes that it finds. */
export class StationCalls {
  private static readonly known = new WeakMap<ReadonlySet<Route>, StationCalls>();
  /** These three have an item for each call, in order of serial and then of stop. */
  private readonly routes: Route[] = [];
  private readonly serials: number[] = [];
  private readonly stops: number[] = [];

  /** `routes` are those of the station. Their stops are searched once, not at every search. */
  static at({ code }: Station, routes: ReadonlySet<Route>): StationCalls {
    let calls = StationCalls.known.get(routes);
    if (calls) return calls;
    StationCalls.known.set(routes, (calls = new StationCalls()));
    for (const route of [...routes].sort((a, b) => serialOf(a) - serialOf(b))) {
      for (const [stop, { station }] of route.stops.entries()) {
        if (station.code !== code) continue;
        calls.routes.push(route);
        calls.serials.push(serialOf(route));
        calls.stops.push(stop);
      }
    }
    return calls;
  }

  /** The routes that call here and later there. */
  linksTo(there: StationCalls): Link[] {
    const links: Link[] = [];
    for (let ours = 0, theirs = 0; ours < this.serials.length && theirs < there.serials.length;) {
      const serial = Math.min(this.serials[ours] as number, there.serials[theirs] as number);
      const [ourEnd, theirEnd] = [this.endOf(serial, ours), there.endOf(serial, theirs)];
      const isShared = ourEnd > ours && theirEnd > theirs;
      if (isShared && at(this.stops, ours) < at(there.stops, theirEnd - 1)) {
        links.push({
          route: at(this.routes, ours),
          fromStops: this.stops.slice(ours, ourEnd),
          toStops: there.stops.slice(theirs, theirEnd),
        });
      }
      ours = ourEnd;
      theirs = theirEnd;
    }
    return links;
  }

  private endOf(serial: number, start: number): number {
    let end = start;
    while (end < this.serials.length && this.serials[end] === serial) end++;
    return end;
  }
}
