import { Injectable } from '@nestjs/common';
import type { HoldView } from '@railseat/contracts';
import { Database, datetimeOf } from '@railseat/mysql';
import { Batcher, Clock } from '@railseat/runtime';
import type { Passenger } from '../orders/order';
import { OrderStore } from '../orders/order-store';
import type { WaitingPartyEntity } from './waiting-party.entity';

type WaitingParty = Omit<WaitingPartyEntity, 'createdAt' | 'passengers'> & {
  passengers: readonly Passenger[];
};

/** Keeps the details that `ticket` never sees, and makes orders of them when seats are granted. */
@Injectable()
export class WaitingParties {
  private readonly writes = new Batcher({
    name: 'waiting parties',
    run: async (parties: WaitingParty[]) => {
      const createdAt = datetimeOf(this.clock.now());
      await this.database.write(
        `INSERT INTO waiting_parties (entry_id, fingerprint, customer_id, passengers, created_at)
         VALUES ? AS new ON DUPLICATE KEY UPDATE created_at = new.created_at`,
        [
          parties.map((p) => [
            p.entryId,
            p.fingerprint,
            p.customerId,
            JSON.stringify(p.passengers),
            createdAt,
          ]),
        ],
      );
      return parties;
    },
  });

  constructor(
    private readonly database: Database,
    private readonly store: OrderStore,
    private readonly clock: Clock,
  ) {}

  async keep(party: WaitingParty): Promise<void> {
    await this.writes.submit(party);
  }

  /** Creates the order of each hold that the waitlist granted, unless it has one. */
  async createOrders(holds: readonly HoldView[]): Promise<void> {
    if (holds.length === 0) return;
    const rows = await this.database.rows<Omit<WaitingPartyEntity, 'createdAt' | 'fingerprint'>>(
      `SELECT entry_id AS entryId, customer_id AS customerId, passengers FROM waiting_parties
       WHERE (entry_id, fingerprint) IN (?)`,
      [holds.map(({ id, fingerprint }) => [id, fingerprint])],
    );
    const parties = new Map(rows.map((row) => [row.entryId, row]));
    const creating = holds.flatMap((hold) => {
      const party = parties.get(hold.id);
      return party
        ? [this.store.create(party.customerId, JSON.parse(party.passengers) as Passenger[], hold)]
        : [];
    });
    await Promise.all(creating);
  }
}
