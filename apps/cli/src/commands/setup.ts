import { findServers, SERVERS } from '@railseat/local-stack';
import type { Command } from 'commander';
import { printResult, type GlobalOptions } from '../output';

export function define(command: Command): void {
  command.action(async () => {
    await findServers();
    const options = command.optsWithGlobals<GlobalOptions>();
    printResult(options, { installed: SERVERS }, () => 'MySQL, Redis and Kafka are installed.');
  });
}
