import type {
  Difference,
  ImportFault,
  ImportProblem,
  ImportReport,
  Listed,
  TouchedOrder,
} from '@railseat/contracts';

const MAX_LINES_LISTED = 50;
const MAX_NAMES_LISTED = 10;

export function describeImport(report: ImportReport): string {
  const outcome = report.dryRun
    ? 'Dry run: nothing was changed.'
    : report.published
      ? `Published as revision ${report.revision}.`
      : 'Nothing changed.';
  return printable([...details(report, 'Skipped'), outcome]);
}

export function describeRefusal({ detail, errors = [], report }: ImportProblem): string {
  if (report) {
    const hint = report.faults.count > 0 ? ' --skip-invalid imports the rest.' : '';
    return printable([detail, ...details(report, 'Faults'), `Nothing was changed.${hint}`]);
  }
  // The query's parameters are the command's flags.
  const flagOf = (pointer: string): string =>
    pointer.replace('/', '--').replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  const lines = errors.map((error) =>
    error.pointer ? `${flagOf(error.pointer)}: ${error.detail}` : error.detail,
  );
  return printable(lines.length > 0 ? lines : [detail]);
}

/** A file's text must not steer the terminal. */
const printable = (lines: readonly string[]): string =>
  lines.map((line) => line.replace(/\p{Cc}/gu, '?')).join('\n');

function details(report: ImportReport, faultsTitle: string): string[] {
  const tense = report.published ? '' : 'to be ';
  return [
    ...difference('Trains', report.trains, tense),
    ...difference('Stations', report.stations, tense),
    ...difference('Consists', report.consists, tense),
    ...section(
      'Notes',
      { count: report.notes.length, items: report.notes },
      (note) => note.message,
    ),
    ...section(faultsTitle, report.faults, describeFault),
    ...section(
      'Orders that keep their seats and are told of the change',
      report.disrupted,
      describeOrder,
    ),
    ...section('Orders that would be stranded', report.stranded, describeOrder),
  ];
}

function difference(title: string, { unchanged, ...lists }: Difference, tense: string): string[] {
  const changes = Object.entries(lists).filter(([, { count }]) => count > 0);
  if (changes.length === 0 && unchanged === 0) return [];
  const counts = [
    ...changes.map(([what, { count }]) => `${count} ${tense}${what}`),
    `${unchanged} unchanged`,
  ];
  const names = changes.map(([what, { count, items }]) => {
    const more = count > MAX_NAMES_LISTED ? ', …' : '';
    return `  ${tense}${what}: ${items.slice(0, MAX_NAMES_LISTED).join(', ')}${more}`;
  });
  return [`${title}: ${counts.join(', ')}`, ...names];
}

function section<Item>(
  title: string,
  { count, items }: Listed<Item>,
  describe: (item: Item) => string,
): string[] {
  if (count === 0) return [];
  const lines = items.slice(0, MAX_LINES_LISTED).map((item) => `  ${describe(item)}`);
  const more =
    count > lines.length
      ? [`  … and ${count - lines.length} more; --json lists ${items.length}`]
      : [];
  return [`${title} (${count}):`, ...lines, ...more];
}

function describeFault({ file, row, train, reason }: ImportFault): string {
  return `${[file, row && `row ${row}`, train && `train ${train}`].filter(Boolean).join(', ')}: ${reason}`;
}

function describeOrder({ orderId, train, date, seats, reason }: TouchedOrder): string {
  const places = seats.map(({ coach, seat }) => `coach ${coach} ${seat ?? 'standing'}`).join(', ');
  return `${orderId} on ${train} of ${date} (${places}): ${reason}`;
}
