import { serviceEntry, SERVICES } from '@railseat/local-stack';
import type { Command } from 'commander';
import { execa } from 'execa';
import { CliError, printResult, type GlobalOptions } from '../output';
import { serviceSettings } from '../target';

export function define(command: Command): void {
  command.action(async () => {
    const options = command.optsWithGlobals<GlobalOptions>();
    const env = serviceSettings(options);
    for (const service of SERVICES) {
      const { failed } = await execa(process.execPath, [serviceEntry(service, 'migrate')], {
        env,
        stdout: process.stderr,
        stderr: process.stderr,
        reject: false,
      });
      if (failed) throw new CliError(`The ${service} database could not be migrated.`);
    }
    printResult(options, { migrated: SERVICES }, () => `Up to date: ${SERVICES.join(', ')}`);
  });
}
