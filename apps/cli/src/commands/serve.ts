import { serviceEntry, SERVICES, type ServiceName } from '@railseat/local-stack';
import { Argument, type Command } from 'commander';
import type { GlobalOptions } from '../output';
import { serviceSettings } from '../target';

export function define(command: Command): void {
  command
    .addArgument(new Argument('<service>').choices(SERVICES))
    .action(async (service: ServiceName) => {
      Object.assign(process.env, serviceSettings(command.optsWithGlobals<GlobalOptions>()));
      // In this process, so that a supervisor's signals reach the service itself.
      await import(serviceEntry(service, 'main'));
    });
}
