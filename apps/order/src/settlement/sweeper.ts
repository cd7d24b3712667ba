import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { type HoldNotice, orderIdOfHold } from '@railseat/contracts';
import { Database } from '@railseat/mysql';
import { Clock, Loop } from '@railseat/runtime';
import { readDueOrders, readStatuses } from '../orders/order-rows';
import { TicketService } from '../ticket-service/ticket-service';
import { WaitingParties } from '../waitlist/waiting-parties';
import { nextDecisions } from './lifecycle';
import { Settler } from './settler';

const DUE_BATCH = 1000;
const DUE_PAUSE_MS = 200;
const NOTICE_PAUSE_MS = 500;
const REVIEW_PAUSE_MS = 400;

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
    private readonly parties: WaitingParties,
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
    return (
      due.length === DUE_BATCH &&
      settled.some((order) => nextDecisions(order, this.clock.now()).length === 0)
    );
  }

  private async followNotices(): Promise<void> {
    // One order's fault must not hold up the notices behind it.
    let failure: PromiseRejectedResult | undefined;
    let notices = await this.ticket.call('notices.list', { afterSeq: 0 });
    for (let last = notices.at(-1); last; last = notices.at(-1)) {
      failure =
        (await this.handle(notices)).find((result) => result.status === 'rejected') ?? failure;
      notices = await this.ticket.call('notices.list', { afterSeq: last.seq });
    }
    if (failure) throw failure.reason;
  }

  /** A notice whose order is still on its way waits for the next sweep. */
  private async handle(notices: readonly HoldNotice[]): Promise<PromiseSettledResult<unknown>[]> {
    const holds = notices.map(({ hold }) => hold);
    await this.parties.createOrders(
      await this.settler.withoutOrder(holds.filter(({ kind }) => kind === 'waitlist')),
    );
    const statuses = await readStatuses(this.database, holds.map(orderIdOfHold));
    const ready = notices.filter(({ hold }) => statuses.has(orderIdOfHold(hold)));
    const results = await Promise.allSettled(
      ready.map(({ hold }) => this.settler.follow({ id: orderIdOfHold(hold) }, [hold])),
    );
    const handled = ready.filter((_, index) => results[index]?.status === 'fulfilled');
    await this.ticket.call(
      'notices.handled',
      handled.map((notice) => notice.seq),
    );
    return results;
  }

  private async reviewHolds(): Promise<boolean> {
    const { holds, throughSeq, more } = await this.ticket.call('holds.list', {});
    // A full page may list nothing, as after many grants by the waitlist.
    if (holds.length === 0 && !more) return false;
    await this.settler.releaseOrphans(holds.filter((hold) => hold.status === 'held'));
    await this.ticket.call('holds.reviewed', { throughSeq });
    return more;
  }
}
