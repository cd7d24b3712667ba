import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { isWorthLogging, KafkaCluster, OrderedProducer } from '@railseat/kafka';
import { checkBinlogSettings, Database } from '@railseat/mysql';
import { log, Loop, registerHealthCheck, Unavailable } from '@railseat/runtime';
import { setTimeout as pause } from 'node:timers/promises';
import { Undecodable } from './binlog/undecodable';
import { Routes } from './delivery/routes';
import { Term } from './leadership/term';
import { exposeStatus } from './metrics';

const RECONNECT_PAUSE_MS = 1000;
const MAX_HALT_PAUSE_MS = 30_000;
const IDLE = { streaming: false, lagSeconds: 0, bufferedBytes: 0 };

/** Runs one term after another. Each starts from the checkpoint, so a failure skips nothing. */
@Injectable()
export class Relay implements OnModuleInit, OnModuleDestroy {
  private readonly loop = new Loop('The relay', RECONNECT_PAUSE_MS, () => this.runTerm());
  private readonly producer: OrderedProducer;
  private term: Term | undefined;
  private readonly stopping = new AbortController();
  private lastFailure = { message: '', atMs: 0, repeats: 0 };

  constructor(
    private readonly database: Database,
    private readonly routes: Routes,
    kafka: KafkaCluster,
  ) {
    this.producer = new OrderedProducer(kafka, routes.topics);
  }

  get deliveredGtids(): string | undefined {
    return this.term?.deliveredGtids;
  }

  async onModuleInit(): Promise<void> {
    await checkBinlogSettings((sql, values) => this.database.rows(sql, values));
    registerCheck('binlog', () => this.term?.isHealthy === true);
    registerCheck('kafka', () => !this.producer.isFailing);
    exposeStatus(() => this.term?.status ?? IDLE);
    this.loop.start();
  }

  async onModuleDestroy(): Promise<void> {
    const stopped = this.loop.stop();
    this.stopping.abort();
    this.term?.end();
    await stopped;
  }

  private async runTerm(): Promise<void> {
    this.term = new Term(this.routes, this.producer);
    try {
      await this.term.run();
    } catch (err) {
      const repeats = this.report(err);
      if (!(err instanceof Undecodable)) return;
      // Every try sends again what comes just before the fault.
      const waitMs = Math.min(MAX_HALT_PAUSE_MS, RECONNECT_PAUSE_MS * (2 ** repeats - 1));
      await pause(waitMs, undefined, { signal: this.stopping.signal }).catch(() => undefined);
    }
  }

  /** Logs a failure, unless it goes on repeating, and says how often it has been repeated. */
  private report(err: unknown): number {
    const { message, atMs, repeats } = this.lastFailure;
    const again = String(err) === message && Date.now() - atMs < 2 * MAX_HALT_PAUSE_MS;
    this.lastFailure = { message: String(err), atMs: Date.now(), repeats: again ? repeats + 1 : 0 };
    if (isWorthLogging(this.lastFailure.repeats + 1)) {
      log.error({ err }, 'The relay has stopped, and will try again from its checkpoint');
    }
    return this.lastFailure.repeats;
  }
}

function registerCheck(name: string, isUp: () => boolean): void {
  const probe = (): Promise<void> =>
    isUp() ? Promise.resolve() : Promise.reject(new Unavailable(name));
  registerHealthCheck({ name, essential: true, probe });
}
