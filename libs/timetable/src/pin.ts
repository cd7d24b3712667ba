import { type BerthLevel, Layout, type Stretch } from '@railseat/seating';
import { LRUCache } from 'lru-cache';
import { at } from './at';
import type { Calendar } from './calendar';
import type { ConsistDefinition, TrainDefinition, VariantDefinition } from './definition';
import { type Catalogue, type Route, type RouteStop, VariantRoute } from './route';
import type { Zone } from './zone';

/**
 * Keeps a run with tickets at its id, stop indexes and seat indexes when its train changes. It holds
 * a copy of all that it needs but the stations, so it outlives its train.
 */
export interface PinDefinition {
  readonly runId: string;
  /** The number that the run was first sold under. */
  readonly soldAs: string;
  /** The calendar's run that this one stands for, which is therefore not on sale itself. */
  readonly replaces?: string;
  readonly date: string;
  /** With the one variant that gives the run its times, coaches and fares. */
  readonly train: TrainDefinition;
  readonly consist?: ConsistDefinition;
  /** The run's own stops, each with its index in the variant, or null if it is no longer served. */
  readonly stops: readonly { readonly station: string; readonly source: number | null }[];
  /** Each sold seat's index in the run and in the variant's coaches. Empty when none differ. */
  readonly seats: readonly (readonly [index: number, source: number])[];
  /** Its train no longer runs it. It is kept, off sale, so that its controls apply if it returns. */
  readonly withdrawn?: true;
}

/** Each is a copy of every seat, and a new consist can pin every sold run at once. */
const MAX_REARRANGED_LAYOUTS = 300;

const rearranged = new LRUCache<PinDefinition, Layout, Layout>({
  max: MAX_REARRANGED_LAYOUTS,
  memoMethod: (pin, _, { context }) => rearrange(context, pin.seats),
});

export class PinnedRoute implements Route {
  readonly train: TrainDefinition;
  readonly variant: VariantDefinition;
  readonly consist?: ConsistDefinition;
  readonly kind: string;
  readonly zone: Zone;
  readonly calendar: Calendar;
  readonly stops: RouteStop[] = [];
  readonly arrivals: number[] = [];
  readonly departures: number[] = [];
  private readonly source: VariantRoute;

  constructor(
    readonly pin: PinDefinition,
    catalogue: Catalogue,
  ) {
    this.train = pin.train;
    this.variant = at(pin.train.variants, 0);
    const source = new VariantRoute(
      pin.train,
      { ...this.variant, calendar: { dates: [pin.date] } },
      { ...catalogue, consist: (name) => pin.consist ?? catalogue.consist(name) },
    );
    this.source = source;
    this.consist = source.consist;
    this.kind = source.kind;
    this.zone = source.zone;
    this.calendar = source.calendar;

    // A closed stop takes the time of the served one before it, so that times never run backwards.
    let served = pin.stops.find((stop) => stop.source !== null)?.source ?? 0;
    let seconds = at(source.arrivals, served);
    for (const stop of pin.stops) {
      served = stop.source ?? served;
      const like = at(source.stops, served);
      if (stop.source === null) {
        const station = catalogue.station(stop.station);
        this.stops.push({ ...like, station, boarding: false, alighting: false, km: undefined });
        this.arrivals.push(seconds);
      } else {
        this.stops.push(like);
        this.arrivals.push(at(source.arrivals, served));
        seconds = at(source.departures, served);
      }
      this.departures.push(seconds);
    }
  }

  get layout(): Layout {
    const { pin, source } = this;
    return pin.seats.length === 0
      ? source.layout
      : rearranged.memo(pin, { context: source.layout });
  }

  price(stretch: Stretch, seatClass: string, berth?: BerthLevel): number | undefined {
    const fromStop = at(this.pin.stops, stretch.fromStop).source;
    const toStop = at(this.pin.stops, stretch.toStop).source;
    if (this.pin.withdrawn || fromStop === null || toStop === null) return undefined;
    return this.source.price({ fromStop, toStop }, seatClass, berth);
  }
}

/** New coaches in which the sold seats keep their indexes and the others fill the gaps. */
export function rearrange(source: Layout, sold: PinDefinition['seats']): Layout {
  const kept = new Map(sold.map(([index, sourceIndex]) => [sourceIndex, index]));
  const taken = new Set(kept.values());
  let gap = 0;
  return new Layout(source.coaches, (order) => {
    while (taken.has(gap)) gap++;
    return kept.get(order) ?? gap++;
  });
}
