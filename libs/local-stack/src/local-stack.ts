import { mkdir, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { Command } from './child';
import { claimFolder } from './data-folder';
import { reportTo, type Progress } from './install/cache';
import { LogFile } from './log-file';
import { Part } from './part';
import { assignPorts, type PortOf } from './ports';
import { loadSecrets, type Secrets } from './secrets';
import { findServers, SERVERS, type ServerName } from './servers';
import { mysqlUrl } from './servers/mysql';
import { redisUrl } from './servers/redis';
import { LOOPBACK } from './servers/server';
import {
  NODE_FLAGS,
  answersReady,
  copyNames,
  serviceEntry,
  SERVICES,
  type ServiceName,
} from './services';
import { settingsPath, stackFilePath, writePrivateJson, type StackFile } from './stack-file';

const FIRST_REVIVAL_DELAY_MS = 1000;
const MAX_REVIVAL_DELAY_MS = 30_000;

export interface StackOptions extends Progress {
  readonly dir: string;
  /** Any free ports for the services, instead of their usual ones. */
  readonly freePorts?: boolean;
  /** The default is all three. */
  readonly servers?: readonly ServerName[];
  /** The default is one of each. Zero leaves a service out. */
  readonly copies?: Readonly<Partial<Record<ServiceName, number>>>;
  /** Settings for the services, which win over the stack's own. */
  readonly env?: NodeJS.ProcessEnv;
  readonly clockOffsetMs?: number;
  /** Starts a part again when it dies. */
  readonly revive?: boolean;
  /** Tells the console of a demo server at `urlOf('demo')`, which the caller runs. */
  readonly demo?: boolean;
}

/** MySQL, Redis, Kafka and the services, as children of this process that listen on loopback. */
export class LocalStack {
  private readonly servers: Part[] = [];
  private readonly services: Part[] = [];
  private readonly closed = new AbortController();
  private readonly closing: AbortSignal;
  private published = false;

  private constructor(
    readonly dir: string,
    private readonly options: StackOptions,
    private readonly secrets: Secrets,
    readonly portOf: PortOf,
    private readonly release: () => Promise<void>,
  ) {
    this.closing = AbortSignal.any([this.closed.signal, options.signal ?? this.closed.signal]);
  }

  /** Resolves when every part is ready. If it fails or is aborted, it leaves nothing running. */
  static async start(options: StackOptions): Promise<LocalStack> {
    const dir = resolve(options.dir);
    const release = await claimFolder(dir, options.signal);
    let stack: LocalStack | undefined;
    try {
      await rm(stackFilePath(dir), { force: true });
      const portNames = [
        ...SERVICES.flatMap((service) => copyNames(service, options.copies?.[service] || 1)),
        ...copyNames('ticket', options.copies?.ticket || 1).map((name) => `${name}-rpc`),
        ...SERVERS,
        'kafka-controller',
        ...(options.demo ? ['demo'] : []),
      ];
      const settings = options.freePorts ? undefined : { ...process.env, ...options.env };
      const portOf = await assignPorts(dir, portNames, settings);
      stack = new LocalStack(dir, options, loadSecrets(dir), portOf, release);
      await stack.startServers();
      await stack.startServices();
      return stack;
    } catch (error) {
      await (stack ? stack.kill() : release());
      throw error;
    }
  }

  /** `mysql`, `redis`, `kafka`, `ticket`, `order`, `relay`, or a further copy such as `ticket-2`. */
  part(name: string): Part {
    const part = this.parts.find((candidate) => candidate.name === name);
    if (!part) throw new RangeError(`The stack has no part called ${name}`);
    return part;
  }

  get parts(): Part[] {
    return [...this.services, ...this.servers];
  }

  copiesOf(service: ServiceName): string[] {
    return copyNames(service, this.options.copies?.[service] ?? 1);
  }

  urlOf(name: string): string {
    return `http://${this.addressOf(name)}`;
  }

  get consoleOrigins(): string[] {
    return [this.urlOf('ticket'), `http://localhost:${this.portOf('ticket')}`];
  }

  describe(): StackFile {
    return {
      ticketUrl: this.urlOf('ticket'),
      orderUrl: this.urlOf('order'),
      relayUrl: this.urlOf('relay'),
      jwtSecret: this.given.RAILSEAT_JWT_SECRET || this.secrets.jwt,
      redisUrl: redisUrl(this.portOf('redis'), this.secrets.redis),
      mysqlUrl: mysqlUrl(this.portOf('mysql'), this.secrets.mysql),
      kafkaBrokers: [this.addressOf('kafka')],
      clockOffsetMs: this.options.clockOffsetMs ?? 0,
      pids: Object.fromEntries(this.parts.map(({ name, pid }) => [name, pid])),
    };
  }

  /** Writes `stack.json`, and keeps it up to date from now on. */
  publish(): void {
    this.published = true;
    writePrivateJson(settingsPath(this.dir), this.settings());
    writePrivateJson(stackFilePath(this.dir), this.describe());
  }

  /** The settings that connect any service to this stack. */
  settings(): NodeJS.ProcessEnv {
    const stack = this.describe();
    const rpcAddresses = this.copiesOf('ticket').map((copy) => this.addressOf(`${copy}-rpc`));
    return {
      RAILSEAT_HOST: LOOPBACK,
      RAILSEAT_MYSQL_URL: stack.mysqlUrl,
      RAILSEAT_REDIS_URL: stack.redisUrl,
      RAILSEAT_KAFKA_BROKERS: stack.kafkaBrokers.join(),
      RAILSEAT_TICKET_RPC: rpcAddresses.join(),
      RAILSEAT_RPC_SECRET: this.secrets.rpc,
      RAILSEAT_DOCUMENT_SECRET: this.secrets.document,
      RAILSEAT_JWT_SECRET: this.given.RAILSEAT_JWKS_URL ? '' : stack.jwtSecret,
      RAILSEAT_RATE_EXEMPT_ADDRESSES: this.given.RAILSEAT_RATE_EXEMPT_ADDRESSES ?? 'loopback',
      RAILSEAT_CLOCK_OFFSET_MS: String(stack.clockOffsetMs),
      RAILSEAT_CONSOLE_ORIGINS: this.consoleOrigins.join(),
      RAILSEAT_CONSOLE_ORDER_URL: stack.orderUrl,
      RAILSEAT_CONSOLE_DEMO_URL: this.options.demo ? this.urlOf('demo') : '',
      ...this.options.env,
    };
  }

  /** Lets each service drain while what it depends on is still up. */
  stop(): Promise<void> {
    return this.close([...this.serviceStages.reverse(), this.servers], (part) => part.stop());
  }

  kill(): Promise<void> {
    return this.close([this.parts], (part) => part.kill());
  }

  private async close(stages: Part[][], end: (part: Part) => Promise<void>): Promise<void> {
    if (this.closed.signal.aborted) return;
    this.closed.abort();
    await rm(stackFilePath(this.dir), { force: true });
    for (const stage of stages) await Promise.all(stage.map(end));
    await this.release();
  }

  /** In the order of starting: order depends on ticket. */
  private get serviceStages(): Part[][] {
    const isOrder = ({ name }: Part): boolean => this.copiesOf('order').includes(name);
    return [this.services.filter((part) => !isOrder(part)), this.services.filter(isOrder)];
  }

  private get given(): NodeJS.ProcessEnv {
    return { ...process.env, ...this.options.env };
  }

  private envOf(service: ServiceName, copy: string): NodeJS.ProcessEnv {
    return {
      ...this.settings(),
      [`RAILSEAT_${service.toUpperCase()}_PORT`]: String(this.portOf(copy)),
      ...(service === 'ticket' && { RAILSEAT_RPC_PORT: String(this.portOf(`${copy}-rpc`)) }),
    };
  }

  private addressOf(name: string): string {
    return `${LOOPBACK}:${this.portOf(name)}`;
  }

  private async startServers(): Promise<void> {
    for (const [name, server] of await findServers(this.options.servers, this.options)) {
      const folder = join(this.dir, name);
      await mkdir(folder, { recursive: true, mode: 0o700 });
      const command = await server.prepare({
        folder,
        port: this.portOf(name),
        controllerPort: this.portOf('kafka-controller'),
        password: name === 'mysql' ? this.secrets.mysql : this.secrets.redis,
      });
      const isReady = async (log: LogFile): Promise<boolean> =>
        (await log.read()).includes(server.readyLine);
      this.servers.push(this.newPart(name, command, isReady));
    }
    await this.startTogether(this.servers);
  }

  private async startServices(): Promise<void> {
    for (const service of SERVICES) {
      for (const name of this.copiesOf(service)) {
        const args = [...NODE_FLAGS[service], serviceEntry(service, 'main')];
        const command = { file: process.execPath, args, env: this.envOf(service, name) };
        this.services.push(this.newPart(name, command, () => answersReady(this.urlOf(name))));
      }
    }
    for (const stage of this.serviceStages) await this.startTogether(stage);
  }

  private async startTogether(parts: Part[]): Promise<void> {
    if (parts.length === 0) return;
    reportTo(this.options, `Starting ${parts.map(({ name }) => name).join(', ')}`);
    await Promise.all(parts.map((part) => part.start()));
  }

  private newPart(
    name: string,
    command: Command,
    isReady: (log: LogFile) => Promise<boolean>,
  ): Part {
    const log = new LogFile(join(this.dir, 'logs', `${name}.log`));
    const part: Part = new Part({
      name,
      log,
      command,
      closing: this.closing,
      isReady: () => isReady(log),
      onReady: () => {
        if (this.published && !this.closing.aborted) this.publish();
      },
      onDeath: (end) => {
        reportTo(this.options, `${name} ended with ${end}; see ${log.path}`);
        if (this.options.revive) void this.revive(part);
      },
    });
    return part;
  }

  private async revive(part: Part): Promise<void> {
    for (
      let waitMs = FIRST_REVIVAL_DELAY_MS;
      ;
      waitMs = Math.min(2 * waitMs, MAX_REVIVAL_DELAY_MS)
    ) {
      try {
        await delay(waitMs, undefined, { signal: this.closing });
        await part.start();
        reportTo(this.options, `${part.name} is running again`);
        return;
      } catch (error) {
        if (this.closing.aborted) return;
        reportTo(this.options, (error as Error).message);
      }
    }
  }
}
