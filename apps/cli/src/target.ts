import {
  mintToken,
  readStackFile,
  readStackSettings,
  type StackFile,
  type TokenRequest,
} from '@railseat/local-stack';
import { ApiClient } from './api-client';
import { CliError, type GlobalOptions } from './output';

export const DEFAULT_DIR = '.railseat';

/** The services that a command addresses: a local stack, or a deployment named by the environment. */
export class Target {
  /** Without a stack, it is the deployment. */
  constructor(readonly stack?: StackFile) {}

  /** `--dir` wins, then the environment, then the default folder. */
  static find({ dir }: GlobalOptions): Target {
    const { RAILSEAT_TICKET_URL, RAILSEAT_ORDER_URL } = process.env;
    if (dir === undefined && (RAILSEAT_TICKET_URL || RAILSEAT_ORDER_URL)) return new Target();
    return new Target(readStackFile(dir ?? DEFAULT_DIR) ?? noStack(dir, 'RAILSEAT_TICKET_URL'));
  }

  get ticket(): ApiClient {
    return new ApiClient(this.stack?.ticketUrl ?? urlSetting('RAILSEAT_TICKET_URL'));
  }

  get order(): ApiClient {
    return new ApiClient(this.stack?.orderUrl ?? urlSetting('RAILSEAT_ORDER_URL'));
  }

  /** The time by the services' clock. */
  now(): number {
    return Date.now() + (this.stack?.clockOffsetMs ?? 0);
  }

  /** A token to call with. For a deployment, `RAILSEAT_TOKEN` is used whatever is asked for. */
  token(request: TokenRequest): string {
    return (!this.stack && process.env.RAILSEAT_TOKEN) || this.mint(request);
  }

  adminToken(): string {
    return this.token({ customer: 'railseat-cli', scopes: ['admin'] });
  }

  mint(request: TokenRequest): string {
    const secret = this.stack?.jwtSecret ?? process.env.RAILSEAT_JWT_SECRET;
    if (!secret) throw new CliError('Set RAILSEAT_TOKEN, or RAILSEAT_JWT_SECRET to make tokens.');
    return mintToken(secret, request);
  }
}

/** The environment for a command that talks to the servers themselves, chosen as `Target` is. */
export function serviceSettings(
  { dir }: GlobalOptions,
  needed = 'RAILSEAT_MYSQL_URL',
): NodeJS.ProcessEnv {
  if (dir === undefined && process.env[needed]) return process.env;
  const ofStack = readStackSettings(dir ?? DEFAULT_DIR) ?? noStack(dir, needed);
  return { ...process.env, ...ofStack };
}

function noStack(dir: string | undefined, setting: string): never {
  const other = dir === undefined ? `, or set ${setting} to address a deployment` : '';
  throw new CliError(
    `No stack is running in ${dir ?? DEFAULT_DIR}. Start one with \`railseat dev\`${other}.`,
  );
}

function urlSetting(name: string): string {
  const url = process.env[name] ?? '';
  if (/^https?:/.test(url) && URL.canParse(url)) return url;
  throw new CliError(`Set ${name} to the service's http or https URL.`);
}
