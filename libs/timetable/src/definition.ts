import type { BerthLevel, Coach } from '@railseat/seating';

/** A timetable as `railseat export` writes it and as every file reader produces it. */
export interface TimetableDocument {
  readonly stations: readonly StationDefinition[];
  readonly consists: readonly ConsistDefinition[];
  readonly trains: readonly TrainDefinition[];
}

export interface StationDefinition {
  /** Unique. A station known by name alone has its name as its code. */
  readonly code: string;
  readonly name: string;
  readonly city?: string;
  readonly timeZone?: string;
  /** Other codes that find it, such as its platforms'. */
  readonly aliases?: readonly string[];
}

/** Named rolling stock. */
export interface ConsistDefinition {
  readonly name: string;
  readonly coaches: readonly Coach[];
  /** What a tariff's rate is multiplied by, keyed by `class` or `class:berth`. The default is 1. */
  readonly factors?: Readonly<Record<string, number>>;
}

/** The long form of a train. The short form puts its one variant's fields on the train itself. */
export interface TrainDefinition {
  readonly number: string;
  readonly aliases?: readonly string[];
  readonly kind?: string;
  /** The zone that the stops' times are counted in. */
  readonly timeZone: string;
  readonly currency: string;
  /** Variants that share a date are separate runs. */
  readonly variants: readonly VariantDefinition[];
}

export interface VariantDefinition {
  readonly calendar: CalendarDefinition;
  readonly stops: readonly StopDefinition[];
  /** The name of a consist. A variant has this or `coaches`. */
  readonly consist?: string;
  readonly coaches?: readonly Coach[];
  /** A listed fare wins over the tariff. */
  readonly fares?: readonly FareDefinition[];
  readonly tariff?: TariffDefinition;
}

export const WEEKDAYS = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'] as const;
export type Weekday = (typeof WEEKDAYS)[number];

/**
 * Service dates, as `YYYY-MM-DD`: the `weekdays` between `from` and `to`, plus `dates`, less
 * `except`. With `dates` alone the train runs on those only; with nothing, every day.
 */
export interface CalendarDefinition {
  readonly from?: string;
  readonly to?: string;
  readonly weekdays?: readonly Weekday[];
  readonly dates?: readonly string[];
  readonly except?: readonly string[];
}

export interface StopDefinition {
  /** A station's code, or else its name. An unknown station is created. */
  readonly station: string;
  /** `HH:MM` or `HH:MM:SS`, elapsed since noon minus 12 hours of the service day. */
  readonly arrival?: string;
  readonly departure?: string;
  /** From the start of the route. */
  readonly km?: number;
  /** The zone that this stop's times are shown in, when it is not the station's or the train's. */
  readonly timeZone?: string;
  /** False bans it. */
  readonly boarding?: boolean;
  readonly alighting?: boolean;
  /** The number that the train leaves this stop under, when it changes on the way. */
  readonly train?: string;
}

export interface FareDefinition {
  readonly fromStop: number;
  readonly toStop: number;
  readonly class: string;
  /** Prices one berth level apart from the rest of its class. */
  readonly berth?: BerthLevel;
  /** In minor units. */
  readonly amount: number;
}

export interface TariffDefinition {
  /** Minor units per km, or per minute on a route without distances. It may be fractional. */
  readonly rate: number;
  /** Overrides the consist's factors. */
  readonly factors?: Readonly<Record<string, number>>;
}
