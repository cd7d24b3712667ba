import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import type { HoldNotice } from '@railseat/contracts';
import { Database } from '@railseat/mysql';
import { Clock, Loop } from '@railseat/runtime';
import { readDueOrders, readStatuses } from '../orders/order-rows';
import { TicketService } from '../ticket-service/ticket-service';
import { Settler } from './settler';

const DUE_BATCH = 1000;
const DUE_PAUSE_MS = 200;
const NOTICE_PAUSE_MS = 500;
const REVIEW_PAUSE_MS = 1000;

/** Finishes, in the background, whatever no request is there to finish. */
@Injectable()
export class Sweeper implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly loops = [
    new Loop('The sweep of due orders', DUE_PAUSE_MS, () => this.settleDue()),
    new Loop('The sweep of changed holds', NOTICE_PAUSE_MS, () => this.followNotices()),
    new Loop('The sweep of holds without an order', REVIEW_PAUSE_MS, () => this.reviewHolds()),
  ];

  constructor(
    private readonly settler: Settler,
    private readonly ticket: TicketService,
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  onApplicationBootstrap(): void {
    for (const loop of this.loops) loop.start();
  }

  async onModuleDestroy(): Promise<void> {
    await Promise.all(this.loops.map((loop) => loop.stop()));
  }

  private async settleDue(): Promise<boolean> {
    const due = await readDueOrders(this.database, this.clock.now(), DUE_BATCH);
    const settled = await Promise.all(due.map((order) => this.settler.settle(order)));
    return due.length === DUE_BATCH && settled.some((order) => order.status !== 'pending');
  }

  private async followNotices(): Promise<void> {
    let notices = await this.ticket.call('notices.list', { afterSeq: 0 });
    for (let last = notices.at(-1); last; last = notices.at(-1)) {
      await this.handle(notices);
      notices = await this.ticket.call('notices.list', { afterSeq: last.seq });
    }
  }

  /** A notice whose order is still on its way waits for the next sweep. */
  private async handle(notices: readonly HoldNotice[]): Promise<void> {
    const statuses = await readStatuses(
      this.database,
      notices.map(({ hold }) => hold.id),
    );
    const ready = notices.filter(({ hold }) => statuses.has(hold.id));
    await Promise.all(ready.map(({ hold }) => this.settler.follow(hold.id, hold)));
    await this.ticket.call(
      'notices.handled',
      ready.map((notice) => notice.seq),
    );
  }

  private async reviewHolds(): Promise<boolean> {
    const { holds, throughSeq, more } = await this.ticket.call('holds.list', {});
    if (holds.length === 0) return false;
    await this.settler.releaseOrphans(holds.filter((hold) => hold.status === 'held'));
    await this.ticket.call('holds.reviewed', { throughSeq });
    return more;
  }
}
