import { type Faulty, faulty } from './check';
import { type Changes, record } from './contents';
import type { FieldError } from './rules';
import type { Station, Stations } from './stations';

/** The stations of a draft. A station's code never changes, because run ids are made from it. */
export class StationDraft {
  /** The codes of the stations that this draft gave a name or an alias to. */
  private readonly codesByText = new Map<string, Set<string>>();

  constructor(
    private readonly base: Stations,
    private readonly changes: Changes['stations'],
  ) {}

  withCode(code: string): Station | undefined {
    return this.own(code) ?? this.mentioning(code).find(({ aliases }) => aliases?.includes(code));
  }

  /** The station with this code, or else those with this name. */
  find(text: string): Station[] {
    const coded = this.withCode(text);
    return coded ? [coded] : this.named(text);
  }

  /** Creates the station if there is none. */
  codeFor(text: string): string {
    const [known] = this.find(text);
    if (!known) this.put({ code: text, name: text });
    return known?.code ?? text;
  }

  put(station: Station): Faulty | undefined {
    const fault = faulty(this.codeErrors(station));
    if (fault) return fault;
    const { code, name, city, timeZone, aliases = [] } = station;
    const ordered = { code, name, city, timeZone, aliases: aliases.length ? aliases : undefined };
    record(this.changes, code, this.base.all.get(code), ordered);
    for (const text of [name, ...aliases]) {
      this.codesByText.set(text, (this.codesByText.get(text) ?? new Set<string>()).add(code));
    }
    return undefined;
  }

  /**
   * Adds what a file says about a station to what is known. A name without a code means the one
   * station of that name, and a new code for a station known by name alone becomes its alias.
   * `sharesName` says that the file has other stations of this name, so the name identifies none.
   */
  merge(station: Station, sharesName: boolean): Faulty | undefined {
    const [namesake, another] = sharesName ? [] : this.named(station.name);
    const uncoded = station.code === station.name;
    const sameByName = !another && (uncoded || namesake?.code === station.name);
    const known = this.withCode(station.code) ?? (sameByName ? namesake : undefined);
    if (!known) return this.put(station);
    const codes = [...(known.aliases ?? []), ...(uncoded ? [] : [station.code])];
    return this.put({
      code: known.code,
      name: uncoded && known.code !== known.name && !namesake ? known.name : station.name,
      city: station.city ?? known.city,
      timeZone: station.timeZone ?? known.timeZone,
      aliases: [...new Set([...codes, ...(station.aliases ?? [])])].filter((c) => c !== known.code),
    });
  }

  remove(code: string): void {
    record(this.changes, code, this.base.all.get(code), undefined);
  }

  private own(code: string): Station | undefined {
    const changed = this.changes.get(code);
    return changed === undefined ? this.base.all.get(code) : (changed ?? undefined);
  }

  private named(name: string): Station[] {
    return this.mentioning(name).filter((station) => station.name === name);
  }

  /** The stations that have, or once had, `text` as their name or an alias. */
  private mentioning(text: string): Station[] {
    const stored = [this.base.withCode(text) ?? [], this.base.named(text)].flat();
    const codes = new Set([
      ...stored.map(({ code }) => code),
      ...(this.codesByText.get(text) ?? []),
    ]);
    return [...codes].flatMap((code) => this.own(code) ?? []);
  }

  private *codeErrors(station: Station): Generator<FieldError> {
    for (const [index, code] of [station.code, ...(station.aliases ?? [])].entries()) {
      const owner = this.withCode(code);
      if (!owner || owner.code === station.code) continue;
      yield {
        pointer: index === 0 ? '/code' : `/aliases/${index - 1}`,
        detail: `${code} is already a code of the station ${owner.name} (${owner.code})`,
      };
    }
  }
}
