import { Injectable } from '@nestjs/common';
import {
  type AdminOrderList,
  type AdminOrderView,
  invalid,
  isRefusal,
  type Manifest,
  type ManifestLine,
  MAX_RUN_ID_LENGTH,
  type Refusal,
  refuse,
} from '@railseat/contracts';
import { Database } from '@railseat/mysql';
import type { Stretch } from '@railseat/seating';
import { Documents } from '../orders/documents';
import type { Order } from '../orders/order';
import { NO_SUCH_ORDER } from '../orders/order-desk';
import { isOrderId } from '../orders/order-id';
import { ABANDONED, readDocumentPage, readPassengers } from '../orders/order-rows';
import { OrderStore } from '../orders/order-store';
import { viewOf } from '../orders/order-view';
import { TicketService } from '../ticket-service/ticket-service';
import type { LookUpRequest } from './admin.requests';

/** What the operator can see of everybody's orders. */
@Injectable()
export class AdminDesk {
  constructor(
    private readonly store: OrderStore,
    private readonly documents: Documents,
    private readonly ticket: TicketService,
    private readonly database: Database,
  ) {}

  async order(id: string): Promise<AdminOrderView | Refusal> {
    const order = isOrderId(id) ? await this.store.find(id) : undefined;
    return order && order !== ABANDONED ? adminViewOf(order) : NO_SUCH_ORDER;
  }

  async lookUp({ documentId, cursor, limit }: LookUpRequest): Promise<AdminOrderList> {
    const { documentHash } = this.documents.protect(documentId);
    const beforeSeq = Number(cursor ?? Number.MAX_SAFE_INTEGER);
    const { orders, lastSeq } = await this.database.snapshot((session) =>
      readDocumentPage(session, documentHash, beforeSeq, limit),
    );
    return { orders: orders.map(adminViewOf), nextCursor: lastSeq?.toString() ?? null };
  }

  /** The seats are as `ticket` has them now. A hold whose order has yet to arrive is left out. */
  async manifest(runId: string, stop: number | undefined): Promise<Manifest | Refusal> {
    if (runId.length > MAX_RUN_ID_LENGTH) return refuse('not-found', 'No run has this runId');
    const run = await this.ticket.call('runs.tickets', runId);
    if (isRefusal(run)) return run;
    const { train, date, stations } = run;
    if (stop !== undefined && stop >= stations.length) {
      return invalid([{ pointer: '/stop', detail: `must be at most ${stations.length - 1}` }]);
    }
    const wanted = run.tickets.filter(
      ({ fromStop, toStop }) => stop === undefined || (fromStop <= stop && stop <= toStop),
    );
    const parties = await readPassengers(this.database, [
      ...new Set(wanted.map(({ orderId }) => orderId)),
    ]);
    const tickets = wanted.flatMap(({ passenger, ...ticket }): ManifestLine[] => {
      const person = parties.get(ticket.orderId)?.[passenger];
      if (!person) return [];
      const [from = '', to = ''] = [stations[ticket.fromStop], stations[ticket.toStop]];
      const { name, maskedDocument: documentId, type } = person;
      return [
        Object.assign(ticket, { from, to, name, documentId, type, atStop: atStopOf(ticket, stop) }),
      ];
    });
    return { runId, train, date, tickets };
  }
}

function adminViewOf(order: Order): AdminOrderView {
  return { ...viewOf(order), customerId: order.customerId };
}

function atStopOf({ fromStop, toStop }: Stretch, stop: number | undefined): ManifestLine['atStop'] {
  if (stop === undefined) return undefined;
  if (stop === fromStop) return 'boards';
  return stop === toStop ? 'alights' : 'stays';
}
