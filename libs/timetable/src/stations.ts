import { pinyin } from 'pinyin-pro';
import type { StationDefinition } from './definition';

export type Station = StationDefinition;

const HAN = /\p{Script=Han}/u;
const NONE: readonly Station[] = [];

/** What can be typed for a name: the name, and for Chinese its pinyin and its initials. */
type Spellings = readonly [plain: string, pinyin?: string, initials?: string];

interface Spelt {
  readonly name: Spellings;
  readonly city: Spellings | readonly [];
  readonly code: string;
}

const spelt = new WeakMap<Station, Spelt>();

/** Finds stations by what people type. It is filled once, while its timetable is built. */
export class Stations {
  private readonly byOwnCode = new Map<string, Station>();
  private readonly byAlias = new Map<string, Station>();
  private readonly byName = new Map<string, Station[]>();
  private readonly byCity = new Map<string, Station[]>();
  private readonly byLooseCode = new Map<string, Station[]>();
  /** One index for each of the three spellings. */
  private readonly byLooseName = [0, 1, 2].map(() => new Map<string, Station[]>());
  private readonly byLooseCity = [0, 1, 2].map(() => new Map<string, Station[]>());
  private readonly entries: { station: Station; spellings: Spelt }[] = [];

  add(station: Station): void {
    const spellings = spell(station);
    this.entries.push({ station, spellings });
    this.byOwnCode.set(station.code, station);
    for (const alias of station.aliases ?? []) this.byAlias.set(alias, station);
    file(this.byName, station.name, station);
    file(this.byCity, station.city, station);
    if (station.code !== station.name) file(this.byLooseCode, spellings.code, station);
    this.byLooseName.forEach((index, way) => file(index, spellings.name[way], station));
    this.byLooseCity.forEach((index, way) => file(index, spellings.city[way], station));
  }

  get all(): ReadonlyMap<string, Station> {
    return this.byOwnCode;
  }

  withCode(code: string): Station | undefined {
    return this.byOwnCode.get(code) ?? this.byAlias.get(code);
  }

  named(name: string): readonly Station[] {
    return this.byName.get(name) ?? NONE;
  }

  /**
   * Looks for a code, a city and a name, in that order; then again without regard to case, accents
   * and punctuation; then as pinyin and as initials. `exact` skips cities. A name that stands in
   * for a code counts as a name, or the station 北京 would hide the city.
   */
  resolve(text: string, { exact = false }: { exact?: boolean } = {}): readonly Station[] {
    const coded = this.withCode(text);
    if (coded && coded.name !== text) return [coded];
    const found = this.place(text, this.byCity, this.byName, exact);
    if (found) return found;
    const loose = loosen(text);
    let way = 0;
    for (const names of this.byLooseName) {
      const spelled =
        (way === 0 ? this.byLooseCode.get(loose) : undefined) ??
        this.place(loose, this.byLooseCity[way], names, exact);
      if (spelled) return spelled;
      way++;
    }
    return NONE;
  }

  /** What `query` resolves to, then stations with a spelling that starts with it or contains it. */
  suggest(query: string, limit: number): Station[] {
    const loose = loosen(query);
    const found = new Set(this.resolve(query, { exact: true }).slice(0, limit));
    const starts = (spelling?: string): boolean => spelling?.startsWith(loose) ?? false;
    const tests: ((spellings: Spelt) => boolean)[] = [
      ({ name }) => name.some(starts),
      ({ code, city }) => starts(code) || city.some(starts),
      ({ name }) => name[0].includes(loose),
    ];
    for (const matches of loose || !query ? tests : []) {
      for (const { station, spellings } of this.entries) {
        if (found.size >= limit) break;
        if (matches(spellings)) found.add(station);
      }
    }
    return [...found];
  }

  /** A station with a city's name and no city of its own belongs to that city. */
  private place(
    key: string,
    cities: ReadonlyMap<string, Station[]> | undefined,
    names: ReadonlyMap<string, Station[]>,
    exact: boolean,
  ): readonly Station[] | undefined {
    const named = names.get(key);
    const inCity = exact ? undefined : cities?.get(key);
    const cityless = named?.filter((station) => !station.city) ?? NONE;
    return inCity && cityless.length > 0 ? [...inCity, ...cityless] : (inCity ?? named);
  }
}

function file(index: Map<string, Station[]>, key: string | undefined, station: Station): void {
  if (!key) return;
  const stations = index.get(key);
  if (stations) stations.push(station);
  else index.set(key, [station]);
}

function loosen(text: string): string {
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
}

function spell(station: Station): Spelt {
  let spellings = spelt.get(station);
  if (!spellings) {
    const city = station.city ? spellingsOf(station.city) : ([] as const);
    spellings = { name: spellingsOf(station.name), city, code: loosen(station.code) };
    spelt.set(station, spellings);
  }
  return spellings;
}

function spellingsOf(name: string): Spellings {
  if (!HAN.test(name)) return [loosen(name)];
  const syllables = pinyin(name, { toneType: 'none', type: 'array', v: true });
  const initials = syllables.map((syllable) => syllable.charAt(0));
  return [loosen(name), loosen(syllables.join('')), loosen(initials.join(''))];
}
