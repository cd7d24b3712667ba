import type { OnApplicationShutdown, OnModuleInit } from '@nestjs/common';
import { log, registerHealthCheck, Unavailable, withDeadline } from '@railseat/runtime';
import { circuitBreaker, ConsecutiveBreaker, handleAll } from 'cockatiel';
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { connect, createClient, type RedisClient, TIMEOUT_MS } from './client';
import { Replicas } from './replicas';
import { readRedisSettings } from './settings';

export type ScriptArgument = string | number | Buffer;
export type Script<Reply> = (keys: string[], args: ScriptArgument[]) => Promise<Reply>;

type ScriptCommands = Record<string, (...args: ScriptArgument[][]) => Promise<unknown>>;

const FAILURES_TO_OPEN = 3;
const REOPEN_AFTER_MS = 1000;

/** A Redis connection that fails fast, since its users can all do without it. */
export class RedisLink implements OnModuleInit, OnApplicationShutdown {
  private readonly settings = readRedisSettings();
  private readonly client = createClient(this.settings);
  private readonly replicas = this.settings.replicaReads ? new Replicas(this.settings) : undefined;
  private readonly breaker = circuitBreaker(handleAll, {
    breaker: new ConsecutiveBreaker(FAILURES_TO_OPEN),
    halfOpenAfter: REOPEN_AFTER_MS,
  });

  constructor() {
    this.breaker.onBreak((reason) => {
      log.warn({ err: 'error' in reason ? reason.error : undefined }, 'Working without Redis');
    });
    this.breaker.onReset(() => log.info('Redis is back'));
    registerHealthCheck({
      name: 'redis',
      essential: false,
      probe: () => this.use((client) => client.ping()),
    });
  }

  async onModuleInit(): Promise<void> {
    await Promise.all([
      connect(this.client).catch((err: unknown) => log.warn({ err }, 'Starting without Redis')),
      this.replicas?.start(),
    ]);
  }

  /** Runs a batch of commands under one deadline. Every failure is `Unavailable`. */
  async use<T>(work: (client: RedisClient) => Promise<T>): Promise<T> {
    try {
      return await this.breaker.execute(() => withDeadline('Redis', TIMEOUT_MS, work(this.client)));
    } catch (cause) {
      throw new Unavailable('Redis is unavailable', { cause });
    }
  }

  /** `use`, for reads that may be a moment old: replicas answer where the settings allow it. */
  useReplicas<T>(work: (client: RedisClient) => Promise<T>): Promise<T> {
    if (!this.replicas?.anyIsCurrent) return this.use(work);
    return withDeadline('Redis', TIMEOUT_MS, work(this.replicas.client)).catch(() =>
      this.use(work),
    );
  }

  /** Joins Lua files, helpers first, into one script to call inside `use`. Strings return as bytes. */
  script<Reply>(...files: string[]): Script<Reply> {
    const name = `lua:${files.map((file) => basename(file, '.lua')).join('+')}`;
    const lua = files.map((file) => readFileSync(file, 'utf8')).join('\n');
    const commands = this.client as unknown as ScriptCommands;
    return (keys, args) => {
      // Auto-pipelining picks a Cluster's node by the first argument, so that cannot be the count.
      const counted = `${name}:${keys.length}`;
      if (!commands[counted])
        this.client.defineCommand(counted, { lua, numberOfKeys: keys.length });
      return commands[`${counted}Buffer`]?.([...keys, ...args]) as Promise<Reply>;
    };
  }

  onApplicationShutdown(): void {
    this.client.disconnect();
    this.replicas?.stop();
  }
}
