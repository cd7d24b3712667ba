import { DEFAULT_TOKEN_SECONDS } from '@railseat/local-stack';
import { Option, type Command } from 'commander';
import { integerFrom } from '../arguments';
import { printResult, type GlobalOptions } from '../output';
import { Target } from '../target';

const MAX_TOKEN_SECONDS = 366 * 24 * 3600;
const SCOPES = ['admin', 'payments', 'agency'];

interface Options extends GlobalOptions {
  readonly scope?: string[];
  readonly seconds: number;
}

export function define(command: Command): void {
  command
    .argument('[customer]', "the token's subject", 'demo')
    .addOption(new Option('--scope <scopes...>', 'what else it may do').choices(SCOPES))
    .option(
      '--seconds <n>',
      'how long it lasts',
      integerFrom(1, MAX_TOKEN_SECONDS),
      DEFAULT_TOKEN_SECONDS,
    )
    .action((customer: string) => {
      const options = command.optsWithGlobals<Options>();
      const bySecret = options.dir === undefined && process.env.RAILSEAT_JWT_SECRET;
      const target = bySecret ? new Target() : Target.find(options);
      const token = target.mint({ customer, scopes: options.scope, validSeconds: options.seconds });
      printResult(options, { token }, () => token);
    });
}
