import type { Command } from 'commander';
import { writeFile } from 'node:fs/promises';
import { CliError, type GlobalOptions, printResult } from '../output';
import { Target } from '../target';

const EXPORT_TIMEOUT_MS = 5 * 60_000;

export function define(command: Command): void {
  command
    .argument('[file]', 'where to write it (default: standard output)')
    .action(async (file?: string) => {
      const options = command.optsWithGlobals<GlobalOptions>();
      const target = Target.find(options);
      const request = { token: target.adminToken(), timeoutMs: EXPORT_TIMEOUT_MS };
      const response = await target.ticket.send('GET', '/v1/admin/timetable', request);
      // Fetched whole first, so that a broken connection leaves an earlier export as it was.
      const bytes = new Uint8Array(
        await response.arrayBuffer().catch(failure('The export was cut short')),
      );
      if (file === undefined) {
        console.log(new TextDecoder().decode(bytes));
        return;
      }
      await writeFile(file, bytes).catch(failure(`Cannot write ${file}`));
      printResult(options, { file, bytes: bytes.length }, () => `Wrote ${file}.`);
    });
}

const failure =
  (what: string) =>
  (error: unknown): never => {
    throw new CliError(`${what}: ${(error as Error).message}`);
  };
