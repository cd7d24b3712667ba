import {
  LocalStack,
  mintToken,
  type ServerName,
  SERVERS,
  type StackFile,
  type StackOptions,
} from '@railseat/local-stack';
import { Redis } from 'ioredis';
import { createConnection } from 'mysql2/promise';
import { afterFile, tempFolder } from './cleanup';
import { railseat, type CliOptions } from './cli';
import { HttpClient } from './http-client';

export interface TestStackOptions extends Pick<StackOptions, 'env' | 'copies' | 'servers'> {
  /** The instant at which the services' clock starts. */
  clock?: string;
  /** A Sentinel set or a Cluster, in place of the stack's own Redis and of `stack.redis`. */
  redis?: { env: NodeJS.ProcessEnv };
}

/** Private servers and services, all empty. They end with the test file. */
export async function startStack({ clock, redis, ...options }: TestStackOptions = {}) {
  const abandoned = new AbortController();
  const starting = LocalStack.start({
    ...options,
    servers: (options.servers ?? SERVERS).filter((name) => !redis || name !== 'redis'),
    env: { ...redis?.env, ...options.env },
    dir: tempFolder(),
    freePorts: true,
    clockOffsetMs: clock ? Date.parse(clock) - Date.now() : 0,
    report: () => undefined,
    signal: abandoned.signal,
  });
  afterFile(async () => {
    abandoned.abort();
    await (await starting.catch(() => undefined))?.kill();
  });
  const local = await starting;
  local.publish();
  return new TestStack(local);
}

/** Quicker to start, for tests that read no topic. Events stay in the outbox tables. */
export function startWithoutKafka({ copies, ...options }: TestStackOptions = {}) {
  return startStack({ ...options, servers: ['mysql', 'redis'], copies: { ...copies, relay: 0 } });
}

/** Servers with no service: the named ones, or all three. */
export function startServers(...servers: ServerName[]) {
  return startStack({
    servers: servers.length > 0 ? servers : undefined,
    copies: { ticket: 0, order: 0, relay: 0 },
  });
}

export class TestStack {
  readonly dir: string;
  /** What `stack.json` said at the start. */
  readonly info: StackFile;
  /** The `RAILSEAT_*` variables that connect to this stack. */
  readonly env: NodeJS.ProcessEnv;
  /** One client for each copy. */
  readonly tickets: HttpClient[];
  readonly orders: HttpClient[];
  readonly ticket: HttpClient;
  readonly order: HttpClient;
  readonly relay: HttpClient;
  private clockOffsetMs: number;
  private redisClient?: Redis;

  constructor(readonly local: LocalStack) {
    this.dir = local.dir;
    this.info = local.describe();
    this.env = local.settings();
    this.clockOffsetMs = this.info.clockOffsetMs;
    const clientOf = (name: string) =>
      new HttpClient(local.urlOf(name), (customer, scopes) => this.token(customer, scopes));
    this.tickets = local.copiesOf('ticket').map(clientOf);
    this.orders = local.copiesOf('order').map(clientOf);
    this.ticket = clientOf('ticket');
    this.order = clientOf('order');
    this.relay = clientOf('relay');
  }

  token(customer = 'tester', scopes: string[] = []) {
    return mintToken(this.info.jwtSecret, { customer, scopes });
  }

  /** `mysql`, `redis`, `kafka`, `ticket`, `ticket-2`, …, to stop, kill, pause or start. */
  part(name: string) {
    return this.local.part(name);
  }

  cli(args: string[], options?: CliOptions) {
    return railseat([...args, '--dir', this.dir], options);
  }

  /** One statement on a connection of its own. Name tables in full: `railseat_ticket.runs`. */
  async sql(statement: string, values?: unknown[]): Promise<any> {
    const connection = await createConnection({ uri: this.info.mysqlUrl, timezone: 'Z' });
    try {
      return (await connection.query(statement, values))[0];
    } finally {
      await connection.end();
    }
  }

  get redis() {
    if (!this.redisClient) {
      // Tests stop Redis on purpose, and a command that fails still rejects.
      const client = new Redis(this.info.redisUrl).on('error', () => undefined);
      afterFile(() => client.disconnect());
      this.redisClient = client;
    }
    return this.redisClient;
  }

  /** The time by the services' clock. */
  now() {
    return Date.now() + this.clockOffsetMs;
  }

  /** Restarts every ticket and order with the clock further on. Their later starts keep it. */
  async advanceClock(byMs: number) {
    this.clockOffsetMs += byMs;
    await this.restartServices({ RAILSEAT_CLOCK_OFFSET_MS: String(this.clockOffsetMs) });
  }

  /** Stops every ticket and order, and starts them with these settings changed. */
  async restartServices(env?: NodeJS.ProcessEnv) {
    const [orders, tickets] = (['order', 'ticket'] as const).map((service) =>
      this.local.copiesOf(service).map((name) => this.part(name)),
    );
    await Promise.all(orders!.map((part) => part.stop()));
    await Promise.all(tickets!.map((part) => part.stop()));
    await Promise.all([...tickets!, ...orders!].map((part) => part.start(env)));
  }

  /** Ends it before the file does, to free the machine for the next. */
  stop() {
    return this.local.kill();
  }
}
