import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { KafkaCluster, OrderedProducer } from '@railseat/kafka';
import { Database } from '@railseat/mysql';
import { log, Loop, registerHealthCheck, Unavailable } from '@railseat/runtime';
import { checkServerSettings } from './binlog/server-settings';
import { Routes } from './delivery/routes';
import { Term } from './leadership/term';
import { exposeStatus } from './metrics';

const RECONNECT_PAUSE_MS = 1000;
/** The same failure is logged again only after this long. */
const REPEAT_LOG_MS = 30_000;
const IDLE = { streaming: false, lagSeconds: 0, bufferedBytes: 0 };

/** Runs one term after another. Each starts from the checkpoint, so a failure skips nothing. */
@Injectable()
export class Relay implements OnModuleInit, OnModuleDestroy {
  private readonly loop = new Loop('The relay', RECONNECT_PAUSE_MS, () => this.runTerm());
  private readonly producer: OrderedProducer;
  private term: Term | undefined;
  private logged = { message: '', atMs: 0 };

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
    await checkServerSettings((sql, values) => this.database.rows(sql, values));
    registerCheck('binlog', () => this.term?.isHealthy === true);
    registerCheck('kafka', () => !this.producer.isFailing);
    exposeStatus(() => this.term?.status ?? IDLE);
    this.loop.start();
  }

  async onModuleDestroy(): Promise<void> {
    const stopped = this.loop.stop();
    this.term?.end();
    await stopped;
  }

  private async runTerm(): Promise<void> {
    this.term = new Term(this.routes, this.producer);
    try {
      await this.term.run();
    } catch (err) {
      const message = String(err);
      if (message === this.logged.message && Date.now() - this.logged.atMs < REPEAT_LOG_MS) return;
      this.logged = { message, atMs: Date.now() };
      log.error({ err }, 'The relay has stopped, and will try again from its checkpoint');
    }
  }
}

function registerCheck(name: string, isUp: () => boolean): void {
  const probe = (): Promise<void> =>
    isUp() ? Promise.resolve() : Promise.reject(new Unavailable(name));
  registerHealthCheck({ name, essential: true, probe });
}
