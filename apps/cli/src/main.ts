import { StackError } from '@railseat/local-stack';
import { Command } from 'commander';
import { COMMANDS } from './commands';
import { CliError, printJson, type GlobalOptions } from './output';

const program = new Command('railseat')
  .description('Rail seat inventory that sells each seat by stretch.')
  .option('--dir <folder>', 'the local stack to run or to address (default: .railseat)')
  .option('--json', 'print the result as JSON')
  .configureHelp({ showGlobalOptions: true });

async function main(): Promise<void> {
  for (const [name, { summary, load }] of Object.entries(COMMANDS)) {
    const command = program.command(name).description(summary);
    if (process.argv.includes(name)) (await load()).define(command);
  }
  await program.parseAsync();
}

/** The system's errors, such as a folder that cannot be written, name their cause and their path. */
function isForTheUser(error: unknown): error is Error {
  if (error instanceof CliError || error instanceof StackError) return true;
  return error instanceof Error && 'syscall' in error;
}

main().catch((error: unknown) => {
  if (!isForTheUser(error)) throw error;
  if (program.opts<GlobalOptions>().json) {
    printJson((error instanceof CliError && error.json) || { detail: error.message });
  }
  console.error(`railseat: ${error.message}`);
  process.exitCode = 1;
});
