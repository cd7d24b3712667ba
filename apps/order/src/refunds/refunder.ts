import { Injectable } from '@nestjs/common';
import { isRefusal, type RefundAnswer, type Refusal } from '@railseat/contracts';
import type { Idempotent } from '@railseat/http';
import { OrderDesk } from '../orders/order-desk';
import { digestOf } from '../orders/order-id';
import { viewOf } from '../orders/order-view';
import { namedTickets, passengersOf } from '../orders/tickets';
import { Settler } from '../settlement/settler';
import { TicketService } from '../ticket-service/ticket-service';

export interface RefundCall {
  readonly customerId: string;
  readonly orderId: string;
  readonly key: string;
  readonly ticketIds: readonly string[];
  readonly dryRun: boolean;
}

/** Refunds tickets. If this is cut off after `ticket` has the seats back, the sweep pays the money. */
@Injectable()
export class Refunder {
  constructor(
    private readonly desk: OrderDesk,
    private readonly ticket: TicketService,
    private readonly settler: Settler,
  ) {}

  async refund({
    customerId,
    orderId,
    key,
    ticketIds,
    dryRun,
  }: RefundCall): Promise<Idempotent<RefundAnswer> | Refusal> {
    const order = await this.desk.owned(customerId, orderId);
    if (isRefusal(order)) return order;
    const tickets = namedTickets(order, ticketIds);
    if (isRefusal(tickets)) return tickets;

    const holds = order.contents.holds.map((hold) => ({
      id: hold.id,
      runId: hold.runId,
      passengers: passengersOf(tickets.filter((ticket) => ticket.hold === hold)),
    }));
    const receipt = await this.ticket.call('holds.return', {
      operationId: digestOf('refund', key),
      holds,
      dryRun,
    });
    if (isRefusal(receipt)) return receipt;
    const [{ currency }] = order.contents.holds;
    const body = {
      fee: { amount: receipt.fee, currency },
      amount: { amount: receipt.amount, currency },
      order: viewOf(dryRun ? order : await this.settler.follow(order, receipt.holds)),
    };
    return { body, replayed: receipt.replayed };
  }
}
