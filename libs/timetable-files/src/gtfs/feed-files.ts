import { posix } from 'node:path';
import type { Archive } from '../containers/archive';
import { csvTable, tidy } from '../containers/table';
import { decodeText } from '../containers/text';
import type { ReadContext } from '../context';
import { UnusableFile } from '../findings';

const READ = [
  ...(['agency.txt', 'stops.txt', 'routes.txt', 'trips.txt', 'stop_times.txt'] as const),
  ...([
    'calendar.txt',
    'calendar_dates.txt',
    'frequencies.txt',
    'fare_attributes.txt',
    'fare_rules.txt',
  ] as const),
];
type FeedFile = (typeof READ)[number];

const MAX_NAMES_QUOTED = 10;

/** Gives a column's value in one row, or '' when the row or the file lacks it. */
export type Fields = (column: string) => string;

interface Column {
  readonly index: number;
  filled: boolean;
  read: boolean;
}

/** The tables of a feed, wherever in its zip they lie. */
export class FeedFiles {
  private readonly usage = new Map<FeedFile, Map<string, Column>>();

  private constructor(
    private readonly files: ReadonlyMap<string, Buffer>,
    readonly context: ReadContext,
  ) {}

  static async open(archive: Archive, context: ReadContext): Promise<FeedFiles> {
    const { paths } = archive;
    const { filename } = context.options;
    const nameOf = (path: string): string => posix.basename(path).toLowerCase();
    const folders = paths
      .filter((path) => nameOf(path) === 'stop_times.txt')
      .map((path) => posix.dirname(path));
    if (folders.length === 0) {
      const held = paths.slice(0, MAX_NAMES_QUOTED).join(', ') || 'nothing';
      throw new UnusableFile(
        `${filename} is neither an .xlsx workbook nor a GTFS feed: it has no stop_times.txt. It holds ${held}.`,
      );
    }
    if (folders.length > 1) {
      throw new UnusableFile(
        `${filename} holds several feeds, in ${folders.join(', ')}. Zip each by itself.`,
      );
    }
    const isRead = (path: string): boolean =>
      posix.dirname(path) === folders[0] && READ.some((name) => name === nameOf(path));
    for (const path of paths) if (!isRead(path)) context.findings.note('unsupported', path);
    const files = [...(await archive.unpack(isRead))].map(
      ([path, bytes]) => [nameOf(path), bytes] as const,
    );
    return new FeedFiles(new Map(files.filter(([, bytes]) => bytes.length > 0)), context);
  }

  has(file: FeedFile): boolean {
    return this.files.has(file);
  }

  demand(...choices: FeedFile[]): void {
    if (choices.some((file) => this.has(file))) return;
    throw new UnusableFile(
      `${this.context.options.filename} has no ${choices.join(' or ')}, which a GTFS feed needs.`,
    );
  }

  /** For when the whole feed has been read. */
  noteUnreadColumns(): void {
    for (const [file, columns] of this.usage) {
      for (const [title, { filled, read }] of columns)
        if (filled && !read) this.context.findings.note('unread-field', `${title} in ${file}`);
    }
  }

  /** Visits the rows of a file, if the feed has it. */
  each(
    file: FeedFile,
    required: readonly string[],
    visit: (fields: Fields, row: number) => void,
  ): void {
    const bytes = this.files.get(file);
    if (!bytes) return;
    // The reference prescribes UTF-8, so there is nothing to detect.
    const options = { ...this.context.options, encoding: this.context.options.encoding ?? 'utf-8' };
    const text = decodeText(bytes, file, { ...this.context, options });
    let header: Map<string, Column> | undefined;
    csvTable(text, file, ',', this.context).eachRow((cells, row) => {
      if (cells.every((cell) => cell.trim() === '')) return;
      if (header) {
        const columns = header;
        for (const column of columns.values())
          column.filled ||= Boolean(cells[column.index]?.trim());
        visit((title) => {
          const column = columns.get(title);
          if (!column) return '';
          column.read = true;
          return tidy(cells[column.index] ?? '');
        }, row);
        return;
      }
      header = new Map(
        cells.map((title, index) => [
          tidy(title).toLowerCase(),
          { index, filled: false, read: false },
        ]),
      );
      this.usage.set(file, header);
      const missing = required.filter((column) => !header?.has(column));
      if (missing.length > 0) {
        throw new UnusableFile(
          `${file} has no ${missing.join(' or ')} column. A GTFS file is separated by commas and starts with its header.`,
        );
      }
    });
  }
}
