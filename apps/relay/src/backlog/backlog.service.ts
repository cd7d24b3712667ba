import { Injectable } from '@nestjs/common';
import { KafkaCluster, reconcilerGroup } from '@railseat/kafka';
import { Database } from '@railseat/mysql';
import { Unavailable, withDeadline } from '@railseat/runtime';
import { z } from 'zod';
import { Routes } from '../delivery/routes';
import { Relay } from '../relay';

const KAFKA_TIMEOUT_MS = 3000;

export const backlogSchema = z.object({
  transactions: z.int().describe('Committed in MySQL and not yet wholly in Kafka'),
  changeEvents: z.int().describe('In Kafka and not yet applied to the seat cache'),
});

export type Backlog = z.infer<typeof backlogSchema>;

@Injectable()
export class BacklogService {
  constructor(
    private readonly relay: Relay,
    private readonly routes: Routes,
    private readonly database: Database,
    private readonly kafka: KafkaCluster,
  ) {}

  /** Upstream is measured first, so two zeros mean that every earlier commit has reached the cache. */
  async measure(): Promise<Backlog> {
    const delivered = this.relay.deliveredGtids;
    if (delivered === undefined) throw new Unavailable('This relay is not reading the binlog');
    const [row] = await this.database.rows<{ gtids: string }>(
      'SELECT GTID_SUBTRACT(@@GLOBAL.gtid_executed, ?) AS gtids',
      [delivered],
    );
    const group = reconcilerGroup(this.routes.ticketDatabase);
    const lag = this.kafka.groupLag(group, this.routes.seatPages.name).catch((cause: unknown) => {
      throw new Unavailable('Kafka is unavailable', { cause });
    });
    return {
      transactions: countTransactions(row?.gtids ?? ''),
      changeEvents: await withDeadline('Kafka', KAFKA_TIMEOUT_MS, lag),
    };
  }
}

function countTransactions(gtidSet: string): number {
  let count = 0;
  for (const [, first, last = first] of gtidSet.matchAll(/:(\d+)(?:-(\d+))?/g)) {
    count += Number(last) - Number(first) + 1;
  }
  return count;
}
