import { eventually } from '../../support';
import { SEAT_PAGES_TOPIC } from '../checker/topics';
import type { Rig } from '../rig/rig';
import { PATIENCE_MS } from '../round';
import { COMMAND_TOPICS } from '../workload/commands';

export interface Group {
  service: 'ticket' | 'order';
  groupId: string;
  topics: string[];
}

export const RECONCILERS: Group = {
  service: 'ticket',
  groupId: 'railseat.reconciler.railseat_ticket',
  topics: [SEAT_PAGES_TOPIC],
};

export const COMMAND_SERVERS: Group = {
  service: 'order',
  groupId: 'railseat.order.commands',
  topics: Object.values(COMMAND_TOPICS),
};

/** Waits until the group has committed all that its topics now hold. */
export function caughtUp(rig: Rig, { groupId, topics }: Group) {
  return rig.topics.admin(async (admin) => {
    for (const topic of topics) {
      const ends = (await admin.fetchTopicOffsets(topic)).filter(({ high, low }) => high !== low);
      await eventually(async () => {
        const [done] = await admin.fetchOffsets({ groupId, topics: [topic] });
        const offsets = new Map(
          done!.partitions.map(({ partition, offset }) => [partition, +offset]),
        );
        return ends.every(({ partition, high }) => offsets.get(partition)! >= +high);
      }, PATIENCE_MS);
    }
  });
}

/** Moves the group's offsets to the start, which Kafka allows only while it has no member. */
export async function rewind(rig: Rig, { service, groupId, topics }: Group, thenDelete = false) {
  const parts = rig.copiesOf(service).map((name) => rig.part(name));
  await Promise.all(parts.map((part) => part.stop()));
  let passedOver = 0;
  await rig.topics.admin(async (admin) => {
    for (const topic of topics) {
      const ranges = await admin.fetchTopicOffsets(topic);
      const at = (end: 'low' | 'high') =>
        ranges.map((range) => ({ partition: range.partition, offset: range[end] }));
      await eventually(() => admin.setOffsets({ groupId, topic, partitions: at('low') }));
      if (thenDelete) await admin.deleteTopicRecords({ topic, partitions: at('high') });
      for (const { high, low } of ranges) passedOver += +high - +low;
    }
  });
  expect(passedOver).toBeGreaterThan(0);
  await Promise.all(parts.map((part) => part.start()));
}
