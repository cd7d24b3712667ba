import type { BerthLevel, Layout, Stretch } from '@railseat/seating';
import { at } from './at';
import type { RunControls } from './controls';
import { type Day, dateOf } from './days';
import { PinnedRoute } from './pin';
import type { Route, Stop } from './route';
import type { Zone } from './zone';

/** One train on one service date. Runs are made on demand, so compare them by `id`. */
export class Run {
  private readonly startMs: number;

  constructor(
    readonly id: string,
    readonly route: Route,
    readonly day: Day,
    readonly controls?: RunControls,
  ) {
    this.startMs = route.zone.serviceDayStartMs(day);
  }

  get train(): string {
    return this.route.train.number;
  }

  get aliases(): readonly string[] {
    return this.route.train.aliases ?? [];
  }

  /** As given, or else the leading letters of the number, of which there may be none. */
  get kind(): string {
    return this.route.kind;
  }

  /** The service date. */
  get date(): string {
    return dateOf(this.day);
  }

  get currency(): string {
    return this.route.train.currency;
  }

  /** Whether it is known only for the sake of its tickets or its controls. */
  get isCalledOff(): boolean {
    const { route, controls } = this;
    return (
      controls?.cancelledAtMs !== undefined ||
      (route instanceof PinnedRoute && route.pin.withdrawn === true)
    );
  }

  get layout(): Layout {
    return this.route.layout;
  }

  get stops(): readonly Stop[] {
    return this.route.stops;
  }

  /** When it reaches its last stop. */
  get endMs(): number {
    return this.arrivalMs(this.stops.length - 1);
  }

  departureMs(stop: number): number {
    return this.startMs + at(this.route.departures, stop) * 1000;
  }

  arrivalMs(stop: number): number {
    return this.startMs + at(this.route.arrivals, stop) * 1000;
  }

  departureText(stop: number): string {
    return this.formatAt(stop, this.departureMs(stop));
  }

  arrivalText(stop: number): string {
    return this.formatAt(stop, this.arrivalMs(stop));
  }

  /** RFC 3339, in the stop's own offset. */
  formatAt(stop: number, ms: number): string {
    return this.zoneOf(stop).format(ms);
  }

  /** The local date on which the run leaves the stop. */
  boardingDate(stop: number): string {
    return dateOf(this.boardingDay(stop));
  }

  boardingDay(stop: number): Day {
    return this.zoneOf(stop).dayAt(this.departureMs(stop));
  }

  /** The instant of a wall-clock time at the stop. The minutes may be negative or pass a day. */
  localTimeMs(stop: number, day: Day, minutesAfterMidnight: number): number {
    return this.zoneOf(stop).instantMs(day, minutesAfterMidnight);
  }

  /**
   * In minor units, or undefined for what is not sold: a class without a fare, a stretch that the
   * run does not have, or one with a ban at either end. Without a berth, the cheapest level's.
   */
  price(stretch: Stretch, seatClass: string, berth?: BerthLevel): number | undefined {
    const { fromStop, toStop } = stretch;
    const open =
      fromStop < toStop && this.stops[fromStop]?.boarding && this.stops[toStop]?.alighting;
    return open ? this.route.price(stretch, seatClass, berth) : undefined;
  }

  private zoneOf(stop: number): Zone {
    return at(this.route.stops, stop).zone;
  }
}
