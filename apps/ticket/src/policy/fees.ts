import type { PassengerType } from '@railseat/contracts';
import type { FeeBands, Policy } from './policy';

const HOUR_MS = 3_600_000;

export function fareFor({ farePercent }: Policy, type: PassengerType, adultFare: number): number {
  return type === 'adult' ? adultFare : Math.round((adultFare * farePercent[type]) / 100);
}

export function refundFee({ refund }: Policy, fare: number, msToDeparture: number): number {
  const percent = percentAt(refund.fees, msToDeparture);
  if (percent === 0) return 0;
  return Math.min(fare, Math.max(refund.minFee, share(fare, percent, refund.roundTo)));
}

export interface FareChange {
  readonly oldFare: number;
  readonly newFare: number;
  readonly toLaterDate: boolean;
  /** Of the old ticket. */
  readonly msToDeparture: number;
}

export function changeFee(
  { change }: Policy,
  { oldFare, newFare, toLaterDate, msToDeparture }: FareChange,
): number {
  if (!toLaterDate) return 0;
  const lower = Math.min(oldFare, newFare);
  return Math.min(
    lower,
    share(lower, percentAt(change.laterDateFees, msToDeparture), change.roundTo),
  );
}

function percentAt(bands: FeeBands, msToDeparture: number): number {
  return (
    (bands.find((band) => msToDeparture >= band.fromHours * HOUR_MS) ?? bands.at(-1))?.percent ?? 0
  );
}

function share(fare: number, percent: number, roundTo: number): number {
  return Math.round((fare * percent) / (100 * roundTo)) * roundTo;
}
