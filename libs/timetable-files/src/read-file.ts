import { BUILT_IN_CONSISTS } from '@railseat/timetable';
import { Archive } from './containers/archive';
import { csvTable } from './containers/table';
import { decodeText } from './containers/text';
import { workbookTables } from './containers/workbook';
import type { Contents, ReadContext } from './context';
import { Findings, UnusableFile } from './findings';
import { readFeed } from './gtfs/feed';
import { readJson } from './json';
import { MAX_FILE_BYTES, mebibytes } from './limits';
import type { FileFormat, TimetableFileReader } from './reading';
import { readSheets, underBestHeader } from './sheets/sheets';

const DELIMITERS = [',', ';', '\t', '|'];

/** Reads a timetable in any supported format, which is told from the content and not the name. */
export const readTimetableFile: TimetableFileReader = async (
  bytes,
  options,
  onProgress = () => undefined,
  stored = [],
) => {
  const findings = new Findings();
  const consists = new Map([...BUILT_IN_CONSISTS, ...stored.map((c) => [c.name, c] as const)]);
  try {
    const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
    const [format, contents] = await read(buffer, { options, consists, findings, onProgress });
    if (
      findings.problems.length === 0 &&
      Object.values(contents).every((list) => list.length === 0)
    ) {
      const said = findings.notes().map((note) => note.message);
      throw new UnusableFile([`${options.filename} holds nothing to import.`, ...said].join(' '));
    }
    const nothing = { stations: [], consists: [], trains: [], fares: [] };
    return {
      refused: false,
      format,
      ...nothing,
      ...contents,
      problems: findings.problems,
      notes: findings.notes(),
    };
  } catch (error) {
    if (error instanceof UnusableFile) return { refused: true, reason: error.message };
    throw error;
  }
};

async function read(bytes: Buffer, context: ReadContext): Promise<[FileFormat, Contents]> {
  const { filename, from, to } = context.options;
  if (from && to && from > to) throw new UnusableFile(`--from ${from} is after --to ${to}.`);
  if (bytes.length > MAX_FILE_BYTES) {
    throw new UnusableFile(
      `${filename} is ${mebibytes(bytes.length)}; the limit is ${mebibytes(MAX_FILE_BYTES)}.`,
    );
  }
  if (bytes.length === 0) throw new UnusableFile(`${filename} is empty.`);

  if (['504b0304', '504b0506'].includes(bytes.toString('hex', 0, 4))) {
    const archive = await Archive.open(bytes, filename);
    if (!archive.paths.includes('xl/workbook.xml'))
      return ['gtfs', await readFeed(archive, context)];
    return ['xlsx', readSheets(await workbookTables(bytes, archive, context), context)];
  }
  const text = decodeText(bytes, filename, context);
  if (/^\s*(\{|\[\s*[{\]])/.test(text)) return ['json', readJson(text, context)];
  const tables = DELIMITERS.map((delimiter) => csvTable(text, filename, delimiter, context));
  return ['csv', readSheets(underBestHeader(tables, context.options), context)];
}
