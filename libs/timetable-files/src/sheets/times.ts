import { type Day, DAY_MS, DAY_SECONDS } from '@railseat/timetable';
import { clockSeconds, clockText, HOUR_SECONDS } from '../clock';
import { quoted, UnusableValue } from '../findings';
import { meansNothing } from './numbers';

/** A clock that goes back has passed midnight, unless that makes a wait so long that a typo is likelier. */
const MAX_INFERRED_SECONDS = { arrival: 20 * HOUR_SECONDS, departure: 12 * HOUR_SECONDS };

const NO_TIME = /^(-99:00|-+:-+(:-+)?|始发站?|终到站?|终点站?|起点站?)$/;
const DATED = /^(\d{4})[-/](\d\d?)[-/](\d\d?)(?:[ T](.+))?$/;
const WRITTEN =
  /^(?<next>次日)? ?(?<before>上午|下午)? ?(?<clock>\d{1,3}[:h时点]\d\d(?::\d\d)?)(?:\.0+|分)? ?(?:(?<after>[ap])\.?m\.?)? ?(?:\(?\+(?<days>\d)\)?)?$/i;
/** Spreadsheets write a time past 24:00 as a date counted from here. */
const SPREADSHEET_DAY_ZERO = { year: 1900, ms: Date.UTC(1899, 11, 31) };

export interface WrittenTime {
  readonly seconds: number;
  /** When the cell holds a date too. */
  readonly epochDay?: Day;
}

export function parseTime(cell: string, field: string): WrittenTime | undefined {
  const plain = clockSeconds(cell);
  if (plain !== undefined) return { seconds: plain };
  const text = cell.normalize('NFKC');
  if (meansNothing(text) || NO_TIME.test(text)) return undefined;

  const [, year, month, day, time = '0:00'] = DATED.exec(text) ?? [];
  const seconds = secondsOf(year ? time : text);
  const ms = Date.UTC(Number(year), Number(month) - 1, Number(day));
  if (seconds === undefined || (year && new Date(ms).getUTCMonth() !== Number(month) - 1)) {
    throw new UnusableValue(`${field} ${quoted(cell)} is not a time; write it as 09:56 or 25:10`);
  }
  if (!year) return { seconds };
  if (Number(year) > SPREADSHEET_DAY_ZERO.year) return { seconds, epochDay: ms / DAY_MS };
  return { seconds: seconds + Math.max(0, ms - SPREADSHEET_DAY_ZERO.ms) / 1000 };
}

function secondsOf(text: string): number | undefined {
  // A time cell that lost its format is a fraction of a day. With two decimals it could be 0.45 for 00:45.
  if (/^\d[.,]\d{3,}$/.test(text)) return Math.round(Number(text.replace(',', '.')) * 24 * 60) * 60;
  if (/^\d{3,4}$/.test(text)) return clockSeconds(`${text.slice(0, -2)}:${text.slice(-2)}`);

  const { next, before, clock = '', after, days } = WRITTEN.exec(text)?.groups ?? {};
  let seconds = clockSeconds(clock.replace(/[h时点]/i, ':'));
  if (seconds === undefined) return undefined;
  const half = (before ?? after)?.toLowerCase();
  if (half) {
    if (seconds >= 13 * HOUR_SECONDS) return undefined;
    seconds =
      (seconds % (DAY_SECONDS / 2)) + (half === 'p' || half === '下午' ? DAY_SECONDS / 2 : 0);
  }
  return seconds + Number(days ?? (next ? 1 : 0)) * DAY_SECONDS;
}

/** Turns a train's clock times, stop by stop, into seconds since its service day began. */
export class JourneyClock {
  private latest = 0;
  private firstDay: number | undefined;
  /** The date that the first time was written with, if any. */
  firstEpochDay: number | undefined;

  /** `day` is the stop's cell in a day column, which counts from any first value. */
  stop(
    arrival: WrittenTime,
    departure: WrittenTime,
    day?: number,
  ): [arrival: number, departure: number] {
    const first = this.firstDay === undefined;
    this.firstDay ??= day ?? 1;
    if (first) this.firstEpochDay = departure.epochDay;
    let stated = day === undefined ? undefined : day - this.firstDay;
    // Over midnight at a station, some lists give the arrival's day and some the departure's.
    if (
      stated &&
      departure.seconds < arrival.seconds &&
      this.next(arrival.seconds) < stated * DAY_SECONDS
    ) {
      stated -= 1;
    }
    return [
      this.advance('arrival', arrival, first ? 0 : stated),
      this.advance('departure', departure),
    ];
  }

  private next(seconds: number): number {
    return seconds + Math.max(0, Math.ceil((this.latest - seconds) / DAY_SECONDS)) * DAY_SECONDS;
  }

  private advance(
    field: 'arrival' | 'departure',
    { seconds, epochDay }: WrittenTime,
    statedDay?: number,
  ): number {
    const day = epochDay === undefined ? statedDay : epochDay - (this.firstEpochDay ?? epochDay);
    if (day !== undefined && day < 0) throw new UnusableValue("the day is before the first stop's");
    if (day !== undefined || seconds >= DAY_SECONDS) {
      return (this.latest = seconds >= DAY_SECONDS ? seconds : seconds + (day ?? 0) * DAY_SECONDS);
    }
    const next = this.next(seconds);
    if (seconds < this.latest % DAY_SECONDS && next - this.latest > MAX_INFERRED_SECONDS[field]) {
      throw new UnusableValue(
        `${field} ${clockText(seconds)} is before the time above it, ${clockText(this.latest % DAY_SECONDS)}; if it is on the next day, write ${clockText(next)}`,
      );
    }
    return (this.latest = next);
  }
}
