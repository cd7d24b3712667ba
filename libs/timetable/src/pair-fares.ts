import type { FareDefinition, TrainDefinition, VariantDefinition } from './definition';
import { fareKey } from './rules';
import type { ClassLevels } from './stock';

/** A fare without its stretch. */
export type Price = Omit<FareDefinition, 'fromStop' | 'toStop'>;

/** Prices by the codes of the stations that they are from and to. */
export class PairPrices<P extends Price = Price> {
  private readonly byOrigin = new Map<string, Map<string, P[]>>();

  /** The listed fares of a train. Where its variants disagree, the first one's count. */
  static listedOn(train: TrainDefinition): PairPrices {
    const prices = new PairPrices();
    for (const { stops, fares = [] } of train.variants.toReversed()) {
      for (const { fromStop, toStop, ...price } of fares) {
        prices.add(stops[fromStop]?.station ?? '', stops[toStop]?.station ?? '', price);
      }
    }
    return prices;
  }

  add(from: string, to: string, price: P): void {
    const destinations = this.byOrigin.get(from) ?? new Map<string, P[]>();
    this.byOrigin.set(from, destinations);
    const prices = destinations.get(to);
    if (prices) prices.push(price);
    else destinations.set(to, [price]);
  }

  /** Each price that suits a stretch of the variant and its coaches, in the order of adding. */
  *matches(
    { stops }: VariantDefinition,
    classes: ClassLevels,
  ): Generator<{ fare: FareDefinition; price: P }> {
    for (const [fromStop, from] of stops.entries()) {
      const destinations = this.byOrigin.get(from.station);
      if (!destinations) continue;
      for (let toStop = fromStop + 1; toStop < stops.length; toStop++) {
        for (const price of destinations.get(stops[toStop]?.station ?? '') ?? []) {
          const { class: seatClass, berth, amount } = price;
          const levels = classes.get(seatClass);
          if (!levels || (berth && !levels.includes(berth))) continue;
          yield {
            fare: { fromStop, toStop, class: seatClass, ...(berth && { berth }), amount },
            price,
          };
        }
      }
    }
  }
}

/** Lists `fares` on a variant. A later fare takes the place of an earlier one for the same thing. */
export function withFares(
  variant: VariantDefinition,
  fares: readonly FareDefinition[],
): VariantDefinition {
  if (fares.length === 0) return variant;
  const merged = new Map([...(variant.fares ?? []), ...fares].map((fare) => [fareKey(fare), fare]));
  return { ...variant, fares: [...merged.values()] };
}
