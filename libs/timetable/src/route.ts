import type { BerthLevel, Layout, Stretch } from '@railseat/seating';
import { at } from './at';
import { Calendar } from './calendar';
import { secondsOf } from './days';
import type {
  ConsistDefinition,
  StopDefinition,
  TrainDefinition,
  VariantDefinition,
} from './definition';
import { Fares, type Times } from './fares';
import { type Line, lineOf } from './run-id';
import type { Station } from './stations';
import { Stock } from './stock';
import { Zone } from './zone';

export interface Stop {
  readonly station: Station;
  readonly boarding: boolean;
  readonly alighting: boolean;
  readonly km?: number;
  /** The number that the train leaves this stop under. */
  readonly train: string;
}

export interface RouteStop extends Stop {
  /** The zone that the stop's times are shown in. */
  readonly zone: Zone;
}

/** What the runs of one variant have in common. */
export interface Route extends Times {
  readonly train: TrainDefinition;
  readonly variant: VariantDefinition;
  readonly consist?: ConsistDefinition;
  readonly kind: string;
  /** The zone that the times are counted in. */
  readonly zone: Zone;
  readonly calendar: Calendar;
  readonly stops: readonly RouteStop[];
  readonly layout: Layout;
  price(stretch: Stretch, seatClass: string, berth?: BerthLevel): number | undefined;
}

/** Where a route finds what its definition names. */
export interface Catalogue {
  station(code: string): Station;
  consist(name: string): ConsistDefinition;
}

export class VariantRoute implements Route {
  readonly consist?: ConsistDefinition;
  readonly kind: string;
  readonly zone: Zone;
  readonly calendar: Calendar;
  readonly stops: readonly RouteStop[];
  readonly arrivals: readonly number[];
  readonly departures: readonly number[];
  readonly line: Line;
  readonly isOnlyVariant: boolean;
  private readonly stock: Stock;
  private fares?: Fares;

  constructor(
    readonly train: TrainDefinition,
    readonly variant: VariantDefinition,
    catalogue: Catalogue,
  ) {
    this.consist = variant.consist ? catalogue.consist(variant.consist) : undefined;
    this.stock = Stock.of(this.consist?.coaches ?? variant.coaches ?? []);
    this.kind = train.kind ?? /^\p{L}*/u.exec(train.number)?.[0] ?? '';
    this.zone = Zone.named(train.timeZone);
    this.calendar = new Calendar(variant.calendar);
    this.stops = stopsOf(train, variant.stops, catalogue);
    this.arrivals = variant.stops.map((stop) => secondsOf(stop.arrival ?? stop.departure ?? ''));
    this.departures = variant.stops.map((stop, index) =>
      stop.departure ? secondsOf(stop.departure) : at(this.arrivals, index),
    );
    this.line = lineOf(train.number, stationCodesOf(this));
    this.isOnlyVariant = train.variants.length === 1;
  }

  get layout(): Layout {
    return this.stock.layout;
  }

  price(stretch: Stretch, seatClass: string, berth?: BerthLevel): number | undefined {
    this.fares ??= new Fares(this.variant, this, this.stock.classes, this.consist?.factors);
    return this.fares.price(stretch, seatClass, berth);
  }
}

export function stationCodesOf({ stops }: { stops: readonly Stop[] }): string[] {
  return stops.map((stop) => stop.station.code);
}

function stopsOf(
  { number, timeZone }: TrainDefinition,
  stops: readonly StopDefinition[],
  catalogue: Catalogue,
): RouteStop[] {
  let train = number;
  return stops.map((stop, index) => {
    const station = catalogue.station(stop.station);
    train = stop.train ?? train;
    return {
      station,
      boarding: stop.boarding !== false && index < stops.length - 1,
      alighting: stop.alighting !== false && index > 0,
      km: stop.km,
      train,
      zone: Zone.named(stop.timeZone ?? station.timeZone ?? timeZone),
    };
  });
}
