import type { Availability, Money, TrainOffer } from '@railseat/contracts';
import type { Command } from 'commander';
import { DateTime } from 'luxon';
import type { Target } from './target';

export interface JourneyQuery {
  readonly from: string;
  readonly to: string;
  readonly date: string;
  readonly exact?: boolean;
}

export function addJourneyArguments(command: Command): Command {
  return command
    .argument('<from>', "a station's code or name, or a city")
    .argument('<to>', 'the same')
    .argument('[date]', 'the local date of boarding, as YYYY-MM-DD (default: today)')
    .option('--exact', 'take names as stations, never as cities');
}

export function today(target: Target): string {
  return DateTime.fromMillis(target.now()).toFormat('yyyy-MM-dd');
}

export function searchJourneys(target: Target, query: JourneyQuery): Promise<Availability> {
  return target.ticket.get('/v1/availability', { query: { ...query } });
}

export function formatJourney({ train, from, to }: TrainOffer): string {
  return `${train}  ${from.station} ${formatTime(from.time)} → ${to.station} ${formatTime(to.time)}`;
}

/** In the zone that it was given in, which is the station's. */
export function formatTime(instant: string): string {
  return DateTime.fromISO(instant, { setZone: true }).toFormat('yyyy-MM-dd HH:mm');
}

export function formatMoney({ amount, currency }: Money): string {
  const format = new Intl.NumberFormat('en', {
    style: 'currency',
    currency,
    currencyDisplay: 'code',
  });
  return format.format(amount / 10 ** (format.resolvedOptions().maximumFractionDigits ?? 0));
}
