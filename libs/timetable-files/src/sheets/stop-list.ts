import type { StationDefinition, VariantDefinition } from '@railseat/timetable';
import { noteDistances, stopsOf } from '../calls';
import type { Contents, ReadContext } from '../context';
import { UnusableFile, UnusableValue } from '../findings';
import type { ColumnField } from '../options';
import type { ReadTrain, Sourced } from '../reading';
import { consistFor, demand, tariffOf } from '../supplied';
import { type Journey, readJourney } from './journey';
import { hasTime, type Listing, listingsOf } from './listings';
import { demandOneAtATime, groupByTrain, type SameTrain } from './same-train';
import type { Sheet } from './sheet';
import { stationsIn } from './station-list';

const FIELDS: readonly ColumnField[] = [
  ...(['train', 'stop', 'station', 'code', 'city', 'arrival', 'departure', 'day', 'km'] as const),
  ...(['dates', 'weekdays', 'firstDate', 'lastDate', 'kind', 'consist', 'timeZone'] as const),
  ...(['open', 'boarding', 'alighting'] as const),
];

/** Reads sheets that have a row for each stop of each train. */
export function readStopLists(
  sheets: readonly Sheet[],
  context: ReadContext,
): Required<Pick<Contents, 'trains' | 'stations'>> {
  const { options, findings } = context;
  const journeys: Journey[] = [];
  let stations: Sourced<StationDefinition>[] = [];
  for (const sheet of sheets) {
    const listings = listingsOf(sheet);
    demandValues(sheet, listings);
    demand(sheet.file, {
      timeZone: sheet.has('timeZone') || options.timeZone,
      consist: sheet.has('consist') || options.consist,
      currency: options.currency,
    });
    sheet.noteUnreadColumns(FIELDS);
    for (const listing of listings) {
      const place = { file: sheet.file, row: listing.stops[0].row, train: listing.label };
      const journey = findings.attempt(place, () => readJourney(sheet, listing));
      if (journey) journeys.push(journey);
    }
    if (sheet.has('code') || sheet.has('city')) {
      stations = stations.concat(
        stationsIn(
          sheet,
          listings.flatMap(({ stops }) => stops),
          false,
        ),
      );
    }
  }
  const trains = groupByTrain(journeys, options.keepIdentical ?? false, findings).flatMap(
    (train) => {
      const [{ file, calls }] = train.journeys;
      const place = { file, row: calls[0]?.row };
      return (
        findings.attempt({ ...place, train: train.number }, () => ({
          ...place,
          ...define(train, context),
        })) ?? []
      );
    },
  );
  return { trains, stations };
}

function demandValues(sheet: Sheet, listings: readonly Listing[]): void {
  // A lone "Stop" column was taken for the station, but it may only count the stops.
  const counts = ({ stops }: Listing): boolean =>
    stops.every((stop) => /^\d{1,3}$/.test(sheet.text(stop, 'station')));
  if (
    listings.length > 0 &&
    !sheet.has('stop') &&
    !sheet.context.options.columns?.station &&
    listings.every(counts)
  ) {
    throw new UnusableFile(`${sheet.file} has no station names. Pass --columns station=HEADER.`);
  }
  for (const field of ['departure', 'arrival'] as const) {
    if (
      listings.length > 0 &&
      !listings.some(({ stops }) => stops.some((stop) => hasTime(sheet, stop, field)))
    ) {
      throw new UnusableFile(`${sheet.file} has no ${field} times: that column is empty.`);
    }
  }
}

function define(
  { number, aliases, journeys }: SameTrain,
  context: ReadContext,
): Pick<ReadTrain, 'definition' | 'variants'> {
  const { options, findings } = context;
  const [{ file, kind, timeZone: ownZone }] = journeys;
  const elsewhere = journeys.find((journey) => journey.file !== file);
  if (elsewhere) {
    throw new UnusableFile(
      `${number} is in both ${file} and ${elsewhere.file}. Choose a sheet with --sheet.`,
    );
  }
  if (journeys.some((journey) => journey.timeZone !== ownZone)) {
    throw new UnusableValue("the train's listings have different time zones");
  }
  if (!options.keepIdentical) demandOneAtATime(journeys);
  const { timeZone, currency } = demand(`Train ${number} of ${file}`, {
    timeZone: ownZone || options.timeZone,
    currency: options.currency,
  });
  const variants = journeys.map(({ calendar, calls, consist }): VariantDefinition => {
    if (options.rate !== undefined) noteDistances(calls, number, findings);
    return {
      calendar,
      stops: stopsOf(calls),
      consist: consist || consistFor(number, context),
      ...(options.rate !== undefined && { tariff: tariffOf(options.rate, currency) }),
    };
  });
  return {
    definition: {
      number,
      ...(aliases.length > 0 && { aliases }),
      ...(kind && { kind }),
      timeZone,
      currency,
      variants,
    },
    variants: journeys.map(({ calls }) => ({ rows: calls.map((call) => call.row) })),
  };
}
