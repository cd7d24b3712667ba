import { Injectable } from '@nestjs/common';
import { type AuditPage, type HoldView, invalid, type Refusal } from '@railseat/contracts';
import type { Auditor } from '@railseat/http';
import { Database } from '@railseat/mysql';
import { setTimeout as pause } from 'node:timers/promises';
import type { Order } from '../orders/order';
import { ABANDONED, readOrders, readPage } from '../orders/order-rows';
import { Settler } from '../settlement/settler';
import { TicketService } from '../ticket-service/ticket-service';
import { checkAgainstHolds, checkMoney, type Finding } from './order-checks';

/** Few enough that MySQL weighs each id in its plan, and so never scans a table for them. */
const ORDERS_PER_READ = 190;
const READS_PER_PAGE = 10;
/** Time for the sweep to record a step that `ticket` has taken. */
const ALLOWED_LAG_MS = 2000;

interface Checked {
  readonly count: number;
  readonly suspects: Finding[];
  readonly lastSeq: number | undefined;
}

/** Checks every order against its hold and its money, and then that every live hold has an order. */
@Injectable()
export class OrderAuditor implements Auditor {
  constructor(
    private readonly database: Database,
    private readonly ticket: TicketService,
    private readonly settler: Settler,
  ) {}

  async audit(cursor: string | undefined, repair: boolean): Promise<AuditPage | Refusal> {
    const [, phase, seq] = /^(orders|holds)\.(\d{1,15})$/.exec(cursor ?? 'orders.0') ?? [];
    if (!phase)
      return invalid([{ pointer: '/cursor', detail: "must be the last page's nextCursor" }]);
    return phase === 'orders'
      ? this.auditOrders(Number(seq), repair)
      : this.auditHolds(Number(seq), repair);
  }

  private async auditOrders(afterSeq: number, repair: boolean): Promise<AuditPage> {
    const { count, suspects, lastSeq } = await this.checkAfter(afterSeq, READS_PER_PAGE);
    const findings = await this.lastingFindings(suspects);
    const remaining = new Set((repair ? await this.repair(findings) : findings).map(faultOf));
    return {
      checked: { orders: count },
      differences: findings.map((finding) => ({
        ...finding,
        repaired: !remaining.has(faultOf(finding)),
      })),
      nextCursor: lastSeq === undefined ? 'holds.0' : `orders.${lastSeq}`,
    };
  }

  /** Reads the next orders while `ticket` looks up the holds of the last. */
  private async checkAfter(afterSeq: number, reads: number): Promise<Checked> {
    const { orders, lastSeq } = await this.database.snapshot((session) =>
      readPage(session, afterSeq, ORDERS_PER_READ),
    );
    const [suspects, rest] = await Promise.all([
      this.check(orders),
      reads > 1 && lastSeq !== undefined
        ? this.checkAfter(lastSeq, reads - 1)
        : { count: 0, suspects: [], lastSeq },
    ]);
    return {
      ...rest,
      count: orders.length + rest.count,
      suspects: [...suspects, ...rest.suspects],
    };
  }

  private async auditHolds(afterSeq: number, repair: boolean): Promise<AuditPage> {
    const { holds, throughSeq, more } = await this.ticket.call('holds.list', { afterSeq });
    const live = holds.filter(({ status }) => status === 'held' || status === 'confirmed');
    let orphans = await this.settler.withoutOrder(live);
    if (orphans.length > 0) {
      await pause(ALLOWED_LAG_MS);
      const later = await this.holdsOf(orphans);
      orphans = (await this.settler.withoutOrder(orphans)).filter(
        ({ id, status }) => later.get(id)?.status === status,
      );
    }
    // A hold that was paid for is not released: someone may be holding its ticket.
    if (repair)
      await this.settler.releaseOrphans(orphans.filter(({ status }) => status === 'held'));
    return {
      checked: {},
      differences: orphans.map(({ id, runId, status }) => ({
        kind: 'hold-without-order',
        subject: id,
        detail: `It is ${status}, on run ${runId}`,
        repaired: repair && status === 'held',
      })),
      nextCursor: more ? `holds.${throughSeq}` : null,
    };
  }

  /** On a live system an order can be a step behind its hold, so only what lasts is reported. */
  private async lastingFindings(first: readonly Finding[]): Promise<Finding[]> {
    if (first.length === 0) return [];
    await pause(ALLOWED_LAG_MS);
    const again = await this.check(await this.ordersOf(first));
    const seen = new Set(first.map(({ subject, detail }) => subject + detail));
    return again.filter(({ subject, detail }) => seen.has(subject + detail));
  }

  /** Gives what is still wrong afterwards. */
  private async repair(findings: readonly Finding[]): Promise<Finding[]> {
    if (findings.length === 0) return [];
    const orders = await this.ordersOf(findings);
    const holds = await this.holdsOf(orders.flatMap((order) => order.contents.holds));
    const following = orders.map((order) => {
      const ids = order.contents.holds.map(({ id }) => id);
      return this.settler.follow(
        order,
        ids.flatMap((id) => holds.get(id) ?? []),
        ids.filter((id) => !holds.has(id)),
      );
    });
    return this.check(await Promise.all(following));
  }

  private async ordersOf(findings: readonly Finding[]): Promise<Order[]> {
    const ids = findings.map((finding) => finding.subject);
    const stored = await this.database.snapshot((session) => readOrders(session, ids));
    return [...stored.values()].filter((order) => order !== ABANDONED);
  }

  private async check(orders: readonly Order[]): Promise<Finding[]> {
    const holds = await this.holdsOf(orders.flatMap((order) => order.contents.holds));
    return orders.flatMap((order) => [...checkAgainstHolds(order, holds), ...checkMoney(order)]);
  }

  private async holdsOf(owners: readonly { id: string }[]): Promise<Map<string, HoldView>> {
    const holds = await this.ticket.call(
      'holds.get',
      owners.map(({ id }) => id),
    );
    return new Map(holds.map((hold) => [hold.id, hold]));
  }
}

function faultOf({ kind, subject }: Finding): string {
  return `${kind} ${subject}`;
}
