import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import type { ReconcilerStatus } from '@railseat/contracts';
import {
  BatchConsumer,
  type IncomingMessage,
  KafkaCluster,
  reconcilerGroup,
  seatPagesTopic,
} from '@railseat/kafka';
import { databaseNameOf } from '@railseat/mysql';
import { log, registerHealthCheck, Unavailable, withDeadline } from '@railseat/runtime';
import { Counter, Gauge } from 'prom-client';
import { SeatCache } from '../seat-cache/seat-cache';
import { foldPageChanges } from './page-changes';

const LAG_TIMEOUT_MS = 3000;

const changeEvents = new Counter({
  name: 'railseat_reconciler_events_total',
  help: 'Change events taken from Kafka',
  labelNames: ['outcome'],
});

/** Keeps Redis in step with `seat_pages`, whoever changed the table. */
@Injectable()
export class Reconciler implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly cluster = new KafkaCluster('railseat-ticket');
  private readonly groupId = reconcilerGroup(databaseNameOf('ticket'));
  private readonly topic = seatPagesTopic(databaseNameOf('ticket'));
  private readonly consumer: BatchConsumer;

  constructor(private readonly cache: SeatCache) {
    this.consumer = new BatchConsumer(this.cluster, {
      groupId: this.groupId,
      topic: this.topic,
      handle: (messages) => this.apply(messages),
    });
  }

  onApplicationBootstrap(): void {
    const probe = (): Promise<void> =>
      this.consumer.isJoined ? Promise.resolve() : Promise.reject(new Unavailable('Kafka'));
    registerHealthCheck({ name: 'kafka', essential: false, probe });
    this.consumer.start();
    const lag: Gauge = new Gauge({
      name: 'railseat_reconciler_lag_events',
      help: 'Change events that are in Kafka and not yet in Redis',
      collect: async () =>
        lag.set((this.consumer.isJoined ? (await this.status()).lagEvents : null) ?? NaN),
    });
  }

  onModuleDestroy(): Promise<void> {
    return this.consumer.stop();
  }

  async status(): Promise<ReconcilerStatus> {
    const lag = this.cluster.groupLag(this.groupId, this.topic.name);
    const lagEvents = await withDeadline('Kafka', LAG_TIMEOUT_MS, lag).catch(() => null);
    return { consuming: this.consumer.isJoined, lagEvents };
  }

  private async apply(messages: readonly IncomingMessage[]): Promise<void> {
    const { pages, distrustedRunIds, unreadableCount } = foldPageChanges(messages);
    if (pages.length > 0) await this.cache.applyPages(pages);
    // Last, so that the comparison with MySQL also undoes a page that was applied and then deleted.
    if (distrustedRunIds.length > 0) await this.cache.distrust(distrustedRunIds);
    changeEvents.inc({ outcome: 'applied' }, messages.length - unreadableCount);
    changeEvents.inc({ outcome: 'unreadable' }, unreadableCount);
    if (unreadableCount > 0) log.warn({ unreadableCount }, 'Passed over unreadable change events');
  }
}
