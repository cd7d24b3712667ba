import { Injectable } from '@nestjs/common';
import { isRefusal } from '@railseat/contracts';
import { DAILY_MS, Database, deleteRows, Pruner, readRetentionMs, readStep } from '@railseat/mysql';
import { readStatuses } from '../orders/order-rows';
import { TicketService } from '../ticket-service/ticket-service';
import type { WaitingPartyEntity } from '../waitlist/waiting-party.entity';

type Party = Pick<WaitingPartyEntity, 'entryId' | 'customerId' | 'createdAt'>;

const VERDICTS = { table: 'verdicts', key: 'id', columns: 'decided_at AS decidedAt' };
const PARTIES = {
  table: 'waiting_parties',
  key: 'entry_id',
  columns: 'entry_id AS entryId, customer_id AS customerId, created_at AS createdAt',
  stamp: 'created_at',
};

/** The rules for what `order` keeps beside its orders and their money, which are never deleted. */
@Injectable()
export class OrderPruning {
  private readonly retentionMs = readRetentionMs();

  constructor(
    pruner: Pruner,
    private readonly database: Database,
    private readonly ticket: TicketService,
  ) {
    pruner.add(
      { name: 'verdicts', passEveryMs: DAILY_MS, step: this.oldVerdicts.bind(this) },
      { name: 'waiting parties', passEveryMs: DAILY_MS, step: this.oldParties.bind(this) },
    );
  }

  /** Kafka has long dropped their messages, and a request that succeeded is known by its order. */
  private async oldVerdicts(after: string, nowMs: number): Promise<string | undefined> {
    const { rows, next } = await readStep<{ decidedAt: Date }>(this.database, VERDICTS, after);
    const old = rows.filter(({ decidedAt }) => this.isOld(decidedAt, nowMs));
    await deleteRows(this.database, VERDICTS, old);
    return next;
  }

  /** A party stays until it has its order, or `ticket` no longer has its entry. */
  private async oldParties(after: string, nowMs: number): Promise<string | undefined> {
    const { rows, next } = await readStep<Party>(this.database, PARTIES, after);
    const old = rows.filter(({ createdAt }) => this.isOld(createdAt, nowMs));
    const ordered = await readStatuses(
      this.database,
      old.map(({ entryId }) => entryId),
    );
    const hasEnded = await Promise.all(
      old.map(async (party) => ordered.has(party.entryId) || this.lacksEntry(party)),
    );
    const ended = old.filter((_, index) => hasEnded[index]);
    await deleteRows(this.database, PARTIES, ended);
    return next;
  }

  private async lacksEntry({ entryId: id, customerId }: Party): Promise<boolean> {
    const entry = await this.ticket.call('waitlist.get', { id, customerId });
    return isRefusal(entry) && entry.refused === 'not-found';
  }

  private isOld(at: Date, nowMs: number): boolean {
    return at.getTime() < nowMs - this.retentionMs;
  }
}
