import { quoted, UnusableValue } from '../findings';
import type { Row, Sheet } from './sheet';
import { parseTime } from './times';

const DITTO = /^([〃"”]|''|′′|同上|ditto)$/i;

export interface ListedStop extends Row {
  /** NaN when the cell cannot be read, which is reported with the rest of the listing. */
  readonly position: number | undefined;
  /** The number that the train takes here, when it changes on the way. */
  train?: string;
}

/** The rows that describe one journey of one train. */
export interface Listing {
  readonly label: string;
  readonly stops: [ListedStop, ...ListedStop[]];
}

interface OpenListing extends Listing {
  readonly calendar: string;
  /** Whether rows have been added with their train's cell left blank. */
  filledDown: boolean;
}

/** Sorts a stop list's rows into journeys. */
export function listingsOf(sheet: Sheet): Listing[] {
  const { findings } = sheet.context;
  const listings: OpenListing[] = [];
  const open = new Map<string, OpenListing>();
  let current: OpenListing | undefined;

  for (const row of sheet.rows()) {
    const label = labelOf(sheet, row);
    if (
      sheet.text(row, 'station') === '' &&
      !hasTime(sheet, row, 'arrival') &&
      !hasTime(sheet, row, 'departure')
    ) {
      if (label === '' || !/\d/.test(label)) {
        findings.note('skipped-row', `row ${row.row}`);
        continue;
      }
    }
    const stop = { row: row.row, cells: row.cells, position: positionOf(sheet, row) };
    if (label === '' && !current) {
      findings.problems.push({
        file: sheet.file,
        row: row.row,
        reason: 'the row has no train number, and no train above it',
      });
      continue;
    }
    const calendar = (['dates', 'weekdays', 'firstDate'] as const)
      .map((field) => sheet.text(row, field))
      .join('\n')
      .trim();
    const key = `${label}\n${calendar}`;
    const continues = label === '' || (label === current?.label && calendar === '');
    const listing: OpenListing | undefined = continues ? current : open.get(key);

    if (listing && !startsAnew(sheet, listing, stop, label, calendar)) {
      listing.stops.push(stop);
      listing.filledDown ||= label === '';
      current = listing;
    } else {
      current = {
        label: label || (current?.label ?? ''),
        calendar,
        stops: [stop],
        filledDown: false,
      };
      listings.push(current);
      open.set(key, current);
    }
  }
  for (const { stops } of listings) {
    if (stops.every(({ position }) => Number.isFinite(position)))
      stops.sort((a, b) => Number(a.position) - Number(b.position));
  }
  return joinRenumbered(sheet, listings);
}

/** Blank for the train above. Taken as a number, a dash would make one train of all that have it. */
function labelOf(sheet: Sheet, row: Row): string {
  const label = sheet.value(row, 'train').normalize('NFKC');
  return DITTO.test(label) ? '' : label;
}

function startsAnew(
  sheet: Sheet,
  listing: OpenListing,
  stop: ListedStop,
  label: string,
  calendar: string,
): boolean {
  const [first] = listing.stops;
  if (label === '')
    return (
      calendar !== '' &&
      calendar !== listing.calendar &&
      stop.position === first.position &&
      sheet.has('stop')
    );
  if (sheet.has('stop')) return stop.position === first.position && listing.stops.length > 1;
  const last = listing.stops.at(-1) ?? first;
  const ended = !hasTime(sheet, last, 'departure') && !hasTime(sheet, stop, 'arrival');
  const repeats = (['station', 'departure'] as const).every(
    (field) => sheet.text(stop, field) === sheet.text(first, field),
  );
  return listing.stops.length > 1 && (listing.filledDown || ended || repeats);
}

/** Some lists change the train's cell in mid-journey. */
function joinRenumbered(sheet: Sheet, listings: readonly Listing[]): Listing[] {
  const joined: Listing[] = [];
  for (const listing of listings) {
    const before = joined.at(-1);
    if (before && runsOn(sheet, before, listing)) {
      listing.stops[0].train = listing.label;
      for (const stop of listing.stops) before.stops.push(stop);
    } else {
      joined.push(listing);
    }
  }
  return joined;
}

function runsOn(sheet: Sheet, before: Listing, { stops: [next] }: Listing): boolean {
  const [first] = before.stops;
  const last = before.stops.at(-1) ?? first;
  if (
    next.row !== last.row + 1 ||
    !hasTime(sheet, last, 'departure') ||
    !hasTime(sheet, next, 'arrival')
  )
    return false;
  // Without stop numbers, it shows only in a list that gives a first stop no arrival.
  return sheet.has('stop')
    ? next.position === Number(last.position) + 1
    : !hasTime(sheet, first, 'arrival');
}

/** Drops a row that repeats the one before it, and refuses stop numbers that give no order. */
export function distinctStops(sheet: Sheet, { label, stops }: Listing): ListedStop[] {
  return stops.filter((stop, index) => {
    if (sheet.has('stop') && !Number.isFinite(stop.position)) {
      throw new UnusableValue(`stop ${quoted(sheet.text(stop, 'stop'))} is not a number`, stop.row);
    }
    const before = stops[index - 1];
    if (!before || before.position !== stop.position) return true;
    if (before.cells.join() === stop.cells.join()) {
      sheet.context.findings.note('listed-twice', `row ${stop.row} of ${label}`);
      return false;
    }
    if (stop.position === undefined) return true;
    throw new UnusableValue(`stop ${stop.position} is also on row ${before.row}`, stop.row);
  });
}

function positionOf(sheet: Sheet, row: Row): number | undefined {
  try {
    return sheet.number(row, 'stop');
  } catch (error) {
    if (error instanceof UnusableValue) return NaN;
    throw error;
  }
}

/** A cell that cannot be read counts as a time, so that its row is kept and reported. */
export function hasTime(sheet: Sheet, row: Row, field: 'arrival' | 'departure'): boolean {
  const text = sheet.text(row, field);
  try {
    return parseTime(text, field) !== undefined;
  } catch (error) {
    if (error instanceof UnusableValue) return true;
    throw error;
  }
}
