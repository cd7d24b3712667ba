import {
  type ImportLine,
  type ImportProblem,
  type ImportProgress,
  type ImportReport,
  NDJSON,
} from '@railseat/contracts';
import { MAX_FILE_BYTES, mebibytes } from '@railseat/timetable-files';
import type { Command } from 'commander';
import { createReadStream } from 'node:fs';
import { basename } from 'node:path';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { ProblemError } from '../api-client';
import { describeImport, describeRefusal } from '../import-report';
import { CliError, type GlobalOptions, printResult } from '../output';
import { Target } from '../target';

const IMPORT_TIMEOUT_MS = 15 * 60_000;
const PROGRESS_EVERY_MS = 1000;

export function define(command: Command): void {
  command
    .argument('<file>', 'a GTFS zip, CSV, .xlsx or JSON')
    .option('--dry-run', 'report what would change, and change nothing')
    .option('--skip-invalid', 'import the sound trains and list the rest')
    .option('--replace', 'remove the trains that the file lacks')
    .optionsGroup('What the file lacks:')
    .option('--consist <name>', "a consist, or rules on the number: 'G*=CR400-16,*=25G'")
    .option('--rate <amount>', 'the fare per km (per minute without distances), such as 0.46')
    .option('--currency <code>', 'such as CNY')
    .option('--time-zone <zone>', 'such as Asia/Shanghai')
    .option('--from <date>', 'the first service date of trains without dates')
    .option('--to <date>', 'their last service date')
    .option('--number <number>', 'the number of a lone JSON train')
    .optionsGroup('How to read it:')
    .option(
      '--columns <field=header,…>',
      'for train, stop, station, arrival, departure, day, km, dates, …',
    )
    .option('--sheet <name>', 'one sheet of a workbook (default: all)')
    .option('--encoding <name>', 'the character set, such as gbk or windows-1252')
    .option('--date-order <dmy|mdy>', 'for dates such as 01/02/2027')
    .option('--decimal <point|comma>', 'for numbers such as 1,234')
    .option('--keep-identical', 'keep trains apart that look like one train listed twice')
    .option('--train-column <column>', 'the GTFS column that holds the train number')
    .option('--distance-unit <km|m|mi|ft>', "the unit of GTFS's shape_dist_traveled")
    .option('--ignore-fares', "leave a GTFS feed's own fares unread")
    .action(async (path: string) => {
      const globals = command.optsWithGlobals<GlobalOptions>();
      const body = await readUpload(path);
      const target = Target.find(globals);
      const response = await target.ticket
        .send('POST', '/v1/admin/imports', {
          token: target.adminToken(),
          query: { ...command.opts(), filename: basename(path) },
          headers: { accept: NDJSON, 'content-type': 'application/octet-stream' },
          body,
          timeoutMs: IMPORT_TIMEOUT_MS,
        })
        .catch((error: unknown) => {
          throw error instanceof ProblemError ? refusal(error.problem) : error;
        });
      printResult(globals, await outcomeOf(response), describeImport);
    });
}

const refusal = (problem: ImportProblem): CliError =>
  new CliError(describeRefusal(problem), problem);

/** Reads no further than the limit, so that a pipe or a huge file is refused as quickly as a small one. */
async function readUpload(path: string): Promise<Buffer<ArrayBuffer>> {
  const bytes = await buffer(
    createReadStream(path, { end: MAX_FILE_BYTES, highWaterMark: 1 << 20 }),
  ).catch((error: unknown) => {
    const { code, message } = error as NodeJS.ErrnoException;
    const reasons: Record<string, string> = {
      ENOENT: 'there is no such file',
      EISDIR: 'it is a folder; zip a GTFS feed first',
    };
    throw new CliError(`Cannot read ${path}: ${reasons[code ?? ''] ?? message}.`);
  });
  if (bytes.length === 0) throw new CliError(`${path} is empty.`);
  if (bytes.length > MAX_FILE_BYTES)
    throw new CliError(`${path} is over the limit of ${mebibytes(MAX_FILE_BYTES)}.`);
  return bytes;
}

async function outcomeOf({ body }: Response): Promise<ImportReport> {
  const show = progressPrinter();
  try {
    for await (const text of createInterface({ input: Readable.from(body ?? []) })) {
      const line = JSON.parse(text) as ImportLine;
      if ('report' in line) return line.report;
      if ('problem' in line) throw refusal(line.problem);
      show(line.progress);
    }
  } catch (error) {
    if (error instanceof CliError) throw error;
  }
  throw new CliError(
    'The service stopped answering. The import took effect whole or not at all, and is safe to run again.',
  );
}

/** Prints each step as it starts, and a long one again now and then. */
function progressPrinter(): (progress: ImportProgress) => void {
  let last = { step: '', atMs: 0 };
  return ({ step, done, total, file }) => {
    if (step === last.step && performance.now() - last.atMs < PROGRESS_EVERY_MS) return;
    last = { step, atMs: performance.now() };
    const amount =
      step === 'reading' ? `${done} rows` : `${done}${total ? ` of ${total}` : ''} trains`;
    console.error(`${step}${file ? ` ${file}` : ''}${done > 0 ? `: ${amount}` : ''}`);
  };
}
