import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { INVENTORY_TOPIC } from '@railseat/contracts';
import { BatchConsumer, eventTopic, type IncomingMessage, KafkaCluster } from '@railseat/kafka';
import { Counter } from 'prom-client';
import { randomUUID } from 'node:crypto';
import { TimetableStore } from '../timetable/timetable-store';
import { OccupancyReader } from './occupancy-reader';

const pushes = new Counter({
  name: 'railseat_inventory_pushes_total',
  help: 'Inventory events that this copy has heard, by what they made it refresh',
  labelNames: ['subject'],
});

/** Hears of changes sooner than the polls do. An event only prompts a read, so a false one is harmless. */
@Injectable()
export class InventoryListener implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly consumer = new BatchConsumer(new KafkaCluster('railseat-ticket'), {
    groupId: `railseat.listener.${randomUUID()}`,
    topic: eventTopic(INVENTORY_TOPIC),
    transient: true,
    handle: (messages) => this.hear(messages),
  });

  constructor(
    private readonly timetables: TimetableStore,
    private readonly reader: OccupancyReader,
  ) {}

  onApplicationBootstrap(): void {
    this.consumer.start();
  }

  onModuleDestroy(): Promise<void> {
    return this.consumer.stop();
  }

  private async hear(messages: readonly IncomingMessage[]): Promise<void> {
    const ofRuns = messages.filter(
      ({ headers }) => String(headers?.ce_type) !== 'railseat.timetable.published',
    );
    for (const { key } of ofRuns) this.reader.noteChange(String(key));
    pushes.inc({ subject: 'run' }, ofRuns.length);
    if (ofRuns.length === messages.length) return;
    await this.timetables.refresh();
    pushes.inc({ subject: 'timetable' }, messages.length - ofRuns.length);
  }
}
