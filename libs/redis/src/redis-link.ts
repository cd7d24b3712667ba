import type { OnApplicationShutdown, OnModuleInit } from '@nestjs/common';
import {
  log,
  readSettings,
  registerHealthCheck,
  Unavailable,
  withDeadline,
} from '@railseat/runtime';
import { circuitBreaker, ConsecutiveBreaker, handleAll } from 'cockatiel';
import { Redis } from 'ioredis';
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { z } from 'zod';

export type ScriptArgument = string | number | Buffer;
export type Script<Reply> = (keys: string[], args: ScriptArgument[]) => Promise<Reply>;

type ScriptCommands = Record<string, (...args: ScriptArgument[][]) => Promise<unknown>>;

const TIMEOUT_MS = 1000;
const SILENT_SOCKET_MS = 3000;
const RECONNECT_MS = 250;
const FAILURES_TO_OPEN = 3;
const REOPEN_AFTER_MS = 1000;

/** A Redis connection that fails fast, since its users can all do without it. */
export class RedisLink implements OnModuleInit, OnApplicationShutdown {
  private readonly client: Redis;
  private readonly breaker = circuitBreaker(handleAll, {
    breaker: new ConsecutiveBreaker(FAILURES_TO_OPEN),
    halfOpenAfter: REOPEN_AFTER_MS,
  });

  constructor() {
    const { redisUrl } = readSettings({ redisUrl: z.url({ protocol: /^rediss?$/ }) });
    this.client = new Redis(redisUrl, {
      lazyConnect: true,
      enableAutoPipelining: true,
      enableOfflineQueue: false,
      autoResendUnfulfilledCommands: false,
      maxRetriesPerRequest: 0,
      socketTimeout: SILENT_SOCKET_MS,
      retryStrategy: () => RECONNECT_MS,
    });
    // Calls report the failures that matter. Without a listener ioredis prints every retry.
    this.client.on('error', (err) => log.debug({ err }, 'Redis connection failed'));
    this.breaker.onBreak((reason) => {
      log.warn({ err: 'error' in reason ? reason.error : undefined }, 'Working without Redis');
    });
    this.breaker.onReset(() => log.info('Redis is back'));
    registerHealthCheck({ name: 'redis', essential: false, probe: () => this.client.ping() });
  }

  async onModuleInit(): Promise<void> {
    await withDeadline('Redis', SILENT_SOCKET_MS, this.client.connect()).catch((err: unknown) => {
      log.warn({ err }, 'Starting without Redis');
    });
  }

  /** Runs a batch of commands under one deadline. Every failure is `Unavailable`. */
  async use<T>(work: (client: Redis) => Promise<T>): Promise<T> {
    try {
      return await this.breaker.execute(() => withDeadline('Redis', TIMEOUT_MS, work(this.client)));
    } catch (cause) {
      throw new Unavailable('Redis is unavailable', { cause });
    }
  }

  /** Joins Lua files, helpers first, into one script to call inside `use`. Strings return as bytes. */
  script<Reply>(...files: string[]): Script<Reply> {
    const name = `lua:${files.map((file) => basename(file, '.lua')).join('+')}`;
    const lua = files.map((file) => readFileSync(file, 'utf8')).join('\n');
    this.client.defineCommand(name, { lua });
    const command = (this.client as unknown as ScriptCommands)[`${name}Buffer`];
    if (!command) throw new Error(`ioredis did not define ${name}`);
    return (keys, args) =>
      command.call(this.client, [keys.length, ...keys, ...args]) as Promise<Reply>;
  }

  onApplicationShutdown(): void {
    this.client.disconnect();
  }
}
