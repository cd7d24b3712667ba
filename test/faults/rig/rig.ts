import { assignPorts, LogFile, Part, serviceEntry, type ServiceName } from '@railseat/local-stack';
import { createPool, type Pool } from 'mysql2/promise';
import { join } from 'node:path';
import { answersReady, copyNames } from '../../../libs/local-stack/src/services';
import {
  afterFile,
  HttpClient,
  SHOP_CLOCK,
  startStack,
  tempFolder,
  type TestStack,
} from '../../support';
import type { RedisTopology } from '../../support/redis-topologies';
import { Topics } from '../checker/topics';
import { Commands } from '../workload/commands';
import { Network } from './network';

export type Copies = Record<ServiceName, number>;

/** A stack in which each copy of a service reaches MySQL, Redis and `ticket` through proxies. */
export class Rig {
  readonly network = new Network();
  readonly mysql: Pool;
  readonly topics: Topics;
  readonly commands: Commands;
  /** Services that ended without being told to. */
  readonly deaths: string[] = [];
  private readonly parts = new Map<string, Part>();
  private readonly clients = new Map<string, HttpClient>();
  private readonly entries = new Map<string, string>();
  private readonly closing = new AbortController();
  /** What every service is started with, over the stack's own settings. */
  private settings: NodeJS.ProcessEnv = {};
  /** Set while the services use it instead of the stack's own Redis. */
  topology: RedisTopology | undefined;

  private constructor(
    readonly stack: TestStack,
    private readonly copies: Copies,
    private readonly portOf: (name: string) => number,
  ) {
    this.mysql = createPool({ uri: stack.info.mysqlUrl, timezone: 'Z', multipleStatements: true });
    this.topics = new Topics(stack.info.kafkaBrokers);
    this.commands = new Commands(this.topics.client);
    afterFile(async () => {
      this.closing.abort();
      await Promise.all([...this.parts.values()].map((part) => part.kill()));
      await Promise.allSettled([
        this.mysql.end(),
        this.topics.reader.close(),
        this.commands.close(),
      ]);
    });
  }

  /** Holds should lapse during a fault, and yet last long enough to be paid on this machine. */
  static async start(copies: Copies, holdSeconds: number) {
    const stack = await startStack({
      clock: SHOP_CLOCK,
      copies: { ticket: 0, order: 0, relay: 0 },
      env: { RAILSEAT_HOLD_SECONDS: String(holdSeconds) },
    });
    const names = servicesOf(copies).flatMap(([, name]) => [name, `${name}-rpc`]);
    const rig = new Rig(stack, copies, await assignPorts(tempFolder(), names, undefined));
    await rig.addServices();
    await Promise.all([...rig.parts.values()].map((part) => part.start()));
    await rig.topics.reader.open();
    return rig;
  }

  /** A server, or a copy of a service such as `ticket-2`. */
  part(name: string) {
    return this.parts.get(name) ?? this.stack.part(name);
  }

  copiesOf(...services: ServiceName[]) {
    return services.flatMap((service) => copyNames(service, this.copies[service]));
  }

  http(copy: string) {
    return this.clients.get(copy)!;
  }

  async sql(statement: string, values?: unknown[]): Promise<any> {
    return (await this.mysql.query(statement, values))[0];
  }

  async readHash(key: string) {
    const redis = this.topology ? (await this.topology.masterOf(key)).admin : this.stack.redis;
    return redis.hgetallBuffer(key);
  }

  /** The sum of a metric's lines. `name` may end in the start of its labels. */
  async metric(copy: string, name: string) {
    const { body } = await this.http(copy).get('/metrics');
    const lines = (body as string).split('\n').filter((line) => line.startsWith(name));
    return lines.reduce((sum, line) => sum + Number(line.split(' ').at(-1)), 0);
  }

  /** Starts the services anew with these settings alone, and from another build if one is given. */
  async restart(services: ServiceName[], settings: NodeJS.ProcessEnv = {}, dist?: string) {
    const parts = this.copiesOf(...services).map((name) => this.part(name));
    await Promise.all(parts.map((part) => part.stop()));
    this.settings = settings;
    for (const service of services) {
      const built = serviceEntry(service, 'main');
      this.entries.set(service, dist ? join(dist, 'apps', service, 'src/main.js') : built);
    }
    await Promise.all(parts.map((part) => part.start()));
  }

  /** Brings back whatever a fault that failed half-way has left down. */
  async revive() {
    this.network.cutSilentLinks();
    for (const parts of [this.stack.local.parts, [...this.parts.values()]]) {
      for (const part of parts) part.resume();
      await Promise.all(parts.filter(({ pid }) => !pid).map((part) => part.start()));
    }
  }

  private async addServices() {
    const rpcPorts = await Promise.all(
      this.copiesOf('ticket').map((name) =>
        this.network.proxy(name, 'rpc', this.portOf(`${name}-rpc`)),
      ),
    );
    for (const [service, name] of servicesOf(this.copies)) {
      this.addService(service, name, {
        ...this.stack.env,
        RAILSEAT_MYSQL_URL: await this.proxied(name, 'mysql', this.stack.info.mysqlUrl),
        RAILSEAT_REDIS_URL: await this.proxied(name, 'redis', this.stack.info.redisUrl),
        RAILSEAT_TICKET_RPC: rpcPorts.map((port) => `127.0.0.1:${port}`).join(),
        RAILSEAT_RPC_PORT: String(this.portOf(`${name}-rpc`)),
        [`RAILSEAT_${service.toUpperCase()}_PORT`]: String(this.portOf(name)),
      });
    }
  }

  private addService(service: ServiceName, name: string, env: NodeJS.ProcessEnv) {
    const url = `http://127.0.0.1:${this.portOf(name)}`;
    const commandNow = () => ({
      file: process.execPath,
      args: [this.entries.get(service) ?? serviceEntry(service, 'main')],
      env: { ...env, ...this.settings },
    });
    const part = new Part({
      name,
      log: new LogFile(join(this.stack.dir, 'logs', `${name}.log`)),
      get command() {
        return commandNow();
      },
      closing: this.closing.signal,
      isReady: () => answersReady(url),
      onReady: () => undefined,
      onDeath: (end) => this.deaths.push(`${name} ended with ${end}`),
    });
    this.parts.set(name, part);
    this.clients.set(name, new HttpClient(url, (...caller) => this.stack.token(...caller)));
  }

  private async proxied(owner: string, route: 'mysql' | 'redis', serverUrl: string) {
    const url = new URL(serverUrl);
    url.port = String(await this.network.proxy(owner, route, Number(url.port)));
    return url.href;
  }
}

function servicesOf(copies: Copies) {
  return (Object.entries(copies) as [ServiceName, number][]).flatMap(([service, count]) =>
    copyNames(service, count).map((name) => [service, name] as const),
  );
}
