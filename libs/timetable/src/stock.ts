import { type BerthLevel, type Coach, Layout } from '@railseat/seating';
import { LRUCache } from 'lru-cache';

const SHARED_STOCKS = 2000;

/** The berth levels of each class. `undefined` stands for the places that are not berths. */
export type ClassLevels = ReadonlyMap<string, readonly (BerthLevel | undefined)[]>;

export function levelsByClass(coaches: readonly Coach[]): ClassLevels {
  const classes = new Map<string, (BerthLevel | undefined)[]>();
  for (const section of coaches) {
    const levels = 'levels' in section ? section.levels : [undefined];
    classes.set(section.class, [...new Set([...(classes.get(section.class) ?? []), ...levels])]);
  }
  return classes;
}

/** A list of coaches, shared by all trains that have it. Its seats are built at first use. */
export class Stock {
  private static readonly byList = new WeakMap<readonly Coach[], Stock>();
  private static readonly byContent = new LRUCache<string, Stock>({ max: SHARED_STOCKS });
  readonly classes: ClassLevels;
  private built?: Layout;

  private constructor(readonly coaches: readonly Coach[]) {
    this.classes = levelsByClass(coaches);
  }

  static of(coaches: readonly Coach[]): Stock {
    let stock = Stock.byList.get(coaches);
    if (!stock) {
      const content = JSON.stringify(coaches);
      stock = Stock.byContent.get(content) ?? new Stock(coaches);
      Stock.byContent.set(content, stock);
      Stock.byList.set(coaches, stock);
    }
    return stock;
  }

  get layout(): Layout {
    return (this.built ??= new Layout(this.coaches));
  }
}
