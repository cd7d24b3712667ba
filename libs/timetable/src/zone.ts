import { LRUCache } from 'lru-cache';
import { IANAZone } from 'luxon';
import { DAY_MS, type Day, dateOf, MINUTE_MS } from './days';

const CACHED_ZONES = 1000;
const CACHED_DAYS_PER_ZONE = 1024;
const NOON_MINUTES = 720;

/** A zone's offsets over one UTC day, in which the clocks change at most once. */
interface Offsets {
  readonly beforeMinutes: number;
  readonly changeMs: number;
  readonly afterMinutes: number;
}

/** A time zone that asks the zone database about each day once, because asking takes 10 µs. */
export class Zone {
  private static readonly known = new LRUCache<string, Zone>({ max: CACHED_ZONES });
  private readonly offsets = new Map<Day, Offsets>();

  private constructor(private readonly rules: IANAZone) {}

  static exists(name: string): boolean {
    return Zone.known.has(name) || (IANAZone.isValidZone(name) && Boolean(Zone.named(name)));
  }

  static named(name: string): Zone {
    let zone = Zone.known.get(name);
    if (!zone) Zone.known.set(name, (zone = new Zone(IANAZone.create(name))));
    return zone;
  }

  dayAt(ms: number): Day {
    return Math.floor((ms + this.offsetMinutesAt(ms) * MINUTE_MS) / DAY_MS);
  }

  /** A wall-clock time that occurs twice means the first; one that is skipped moves forward. */
  instantMs(day: Day, minutesAfterMidnight: number): number {
    const wallMs = day * DAY_MS + minutesAfterMidnight * MINUTE_MS;
    const before = this.offsetMinutesAt(wallMs - DAY_MS);
    const earlyMs = wallMs - before * MINUTE_MS;
    const after = this.offsetMinutesAt(earlyMs);
    if (after === before) return earlyMs;
    const lateMs = wallMs - after * MINUTE_MS;
    return this.offsetMinutesAt(lateMs) === after ? lateMs : earlyMs;
  }

  /** Noon minus 12 hours, which is midnight except on days when the clocks change. */
  serviceDayStartMs(day: Day): number {
    return this.instantMs(day, NOON_MINUTES) - NOON_MINUTES * MINUTE_MS;
  }

  /** RFC 3339, to the second, in this zone's offset. */
  format(ms: number): string {
    const offset = this.offsetMinutesAt(ms);
    const wallMs = ms + offset * MINUTE_MS;
    const day = Math.floor(wallMs / DAY_MS);
    const seconds = Math.floor((wallMs - day * DAY_MS) / 1000);
    const time = `${clock(Math.floor(seconds / 60))}:${twoDigits(seconds % 60)}`;
    return `${dateOf(day)}T${time}${offset < 0 ? '-' : '+'}${clock(Math.abs(offset))}`;
  }

  private offsetMinutesAt(ms: number): number {
    const day = Math.floor(ms / DAY_MS);
    const offsets = this.offsets.get(day) ?? this.learn(day);
    return ms < offsets.changeMs ? offsets.beforeMinutes : offsets.afterMinutes;
  }

  private learn(day: Day): Offsets {
    const offsetAt = (minute: number): number => Math.round(this.rules.offset(minute * MINUTE_MS));
    let early = (day * DAY_MS) / MINUTE_MS;
    let late = early + DAY_MS / MINUTE_MS;
    const beforeMinutes = offsetAt(early);
    const afterMinutes = offsetAt(late);
    while (beforeMinutes !== afterMinutes && late - early > 1) {
      const middle = Math.floor((early + late) / 2);
      if (offsetAt(middle) === beforeMinutes) early = middle;
      else late = middle;
    }
    const offsets = { beforeMinutes, changeMs: late * MINUTE_MS, afterMinutes };
    if (this.offsets.size >= CACHED_DAYS_PER_ZONE) this.offsets.clear();
    this.offsets.set(day, offsets);
    return offsets;
  }
}

function clock(minutes: number): string {
  return `${twoDigits(Math.floor(minutes / 60))}:${twoDigits(minutes % 60)}`;
}

function twoDigits(value: number): string {
  return value < 10 ? `0${value}` : `${value}`;
}
