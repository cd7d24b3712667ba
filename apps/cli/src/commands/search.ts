import type { TrainOffer } from '@railseat/contracts';
import type { Command } from 'commander';
import {
  addJourneyArguments,
  formatJourney,
  formatMoney,
  formatTime,
  searchJourneys,
  today,
} from '../journeys';
import { printResult, type GlobalOptions } from '../output';
import { Target } from '../target';

export function define(command: Command): void {
  addJourneyArguments(command).action(async (from: string, to: string, date?: string) => {
    const options = command.optsWithGlobals<GlobalOptions & { exact?: boolean }>();
    const target = Target.find(options);
    const query = { from, to, date: date ?? today(target), exact: options.exact };
    printResult(options, await searchJourneys(target, query), ({ trains }) =>
      trains.length > 0
        ? trains.map(describe).join('\n\n')
        : `No train from ${from} to ${to} is still to leave on ${query.date}.`,
    );
  });
}

function describe(journey: TrainOffer): string {
  const classes = journey.classes.map(({ class: seatClass, available, price }) => {
    const left = available > 0 ? `${available} left` : 'sold out';
    return `  ${seatClass.padEnd(14)}${formatMoney(price).padStart(14)}${left.padStart(12)}`;
  });
  const opening = journey.saleOpensAt ? ` until ${formatTime(journey.saleOpensAt)}` : '';
  const notice = journey.onSale ? [] : [`  not on sale${opening}`];
  return [formatJourney(journey), ...notice, ...classes].join('\n');
}
