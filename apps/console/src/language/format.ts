import type { Money, Seat } from '../session/answers';
import type { Words } from './english';

export const DAY_MS = 86_400_000;

// An instant carries its station's offset, so its text is already the local time.
export const dateOf = (instant: string): string => instant.slice(0, 10);
export const timeOf = (instant: string): string => instant.slice(11, 16);

export function addDays(date: string, days: number): string {
  return dateOf(new Date(Date.parse(date) + days * DAY_MS).toISOString());
}

export function dayText({ locale }: Words, instant: string): string {
  const style = { weekday: 'short', day: 'numeric', month: 'short', timeZone: 'UTC' } as const;
  return new Date(dateOf(instant)).toLocaleDateString(locale, style);
}

export function moneyText({ locale }: Words, { amount, currency }: Money): string {
  const format = new Intl.NumberFormat(locale, {
    style: 'currency',
    currency,
    currencyDisplay: 'narrowSymbol',
    trailingZeroDisplay: 'stripIfInteger',
  });
  return format.format(amount / 10 ** (format.resolvedOptions().maximumFractionDigits ?? 0));
}

/** A timetable may name its classes anything. */
export function classText(words: Words, seatClass: string): string {
  return words.classes.get(seatClass) ?? seatClass;
}

/** The number on a seat. A berth's name also holds its level, in English. */
export function seatNumber({ seat, berth }: Pick<Seat, 'seat' | 'berth'>): string {
  return (berth ? seat?.replace(`-${berth}`, '') : seat) ?? '';
}

export function seatText(words: Words, place: Pick<Seat, 'seat' | 'berth'>): string {
  if (place.seat === null) return classText(words, 'standing');
  return place.berth ? `${seatNumber(place)} ${words.berths[place.berth]}` : place.seat;
}
