import type { ReadNote, ReadProblem } from './reading';

const EXAMPLES_PER_NOTE = 5;
const MAX_QUOTED_LENGTH = 60;

/** Leaves a parser's callbacks when the whole file is of no use. Callers see an `Unreadable`. */
export class UnusableFile extends Error {}

/** Leaves the reading of one row, trip or train. Callers see a `ReadProblem`. */
export class UnusableValue extends Error {
  constructor(
    reason: string,
    public row?: number,
  ) {
    super(reason);
  }
}

export const quoted = (value: string): string =>
  JSON.stringify(
    value.length > MAX_QUOTED_LENGTH ? `${value.slice(0, MAX_QUOTED_LENGTH)}…` : value,
  );

const NOTES = {
  'priced-by-time': 'Schedules with no distances, for which --rate is per minute',
  'estimated-distance':
    'Legs whose distance is missing or fails to grow, estimated from running time',
  'estimated-time': 'Stops with no time, estimated from the stops around them',
  'single-time': 'Stops on the way with one time only, used for both arrival and departure',
  'listed-twice': 'Repeats, read once',
  aliases: 'Numbers made aliases of a train with the same schedule (--keep-identical parts them)',
  'closed-stop': 'Stops marked as not in use, where nobody may board or alight',
  'skipped-row': 'Rows with no station and no time, skipped',
  'unread-column': 'Columns not read (--columns maps them)',
  'unread-field': 'Columns of the feed that have values and are not used',
  'repeated-header': 'Headers that appear more than once',
  'unread-sheet': 'Sheets not read',
  'unused-option': 'Options not used, because the file has its own value',
  encoding: 'Files that are not Unicode (--encoding overrides the character set)',
  'not-rail': 'Trips that are not trains, skipped',
  'never-runs': 'Trips with no service date, skipped',
  'train-column': 'Trips numbered from a column (--train-column chooses another)',
  'no-number': 'Trips with no train number, known by their trip_id',
  'distance-unit': 'Trips with shape_dist_traveled (--distance-unit states its unit)',
  frequencies: 'Trips repeated by frequencies.txt, each departure sold as a run with exact times',
  'on-request': 'Stops served on request, sold as ordinary stops',
  unsupported: 'Not supported, and not read',
} as const;

/** Gathers what a reader has to say about a file. */
export class Findings {
  readonly problems: ReadProblem[] = [];
  private readonly tallies = new Map<keyof typeof NOTES, { count: number; names: Set<string> }>();

  note(code: keyof typeof NOTES, example: string, count = 1): void {
    const tally = this.tallies.get(code) ?? { count: 0, names: new Set() };
    this.tallies.set(code, tally);
    tally.count += count;
    tally.names.add(example);
  }

  /** Gives what `read` returns, or records why it could not. */
  attempt<T>(place: Omit<ReadProblem, 'reason'>, read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof UnusableValue)) throw error;
      this.problems.push({ ...place, row: error.row ?? place.row, reason: error.message });
      return undefined;
    }
  }

  notes(): ReadNote[] {
    return [...this.tallies].map(([code, { count, names }]) => {
      // What was left unread is named in full; the rest can run to thousands.
      const shown = code.startsWith('un') ? names.size : EXAMPLES_PER_NOTE;
      const examples = [...names].slice(0, shown).join(', ') + (names.size > shown ? ', …' : '');
      return { code, count, message: `${NOTES[code]}: ${count} (${examples}).` };
    });
  }
}

/** Runs `read`, and puts the blame for a bad value on `row`. */
export function atRow<T>(row: number, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (error instanceof UnusableValue) error.row ??= row;
    throw error;
  }
}
