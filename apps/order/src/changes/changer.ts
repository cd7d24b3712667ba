import { Injectable } from '@nestjs/common';
import {
  type ChangeAnswer,
  type HoldRequest,
  invalid,
  isRefusal,
  type Refusal,
  refuse,
} from '@railseat/contracts';
import type { Idempotent } from '@railseat/http';
import { holdOf, type Order, type Passenger } from '../orders/order';
import { OrderDesk } from '../orders/order-desk';
import { digestOf } from '../orders/order-id';
import { quoteOf, viewOf } from '../orders/order-view';
import { namedTickets, passengersOf } from '../orders/tickets';
import { Settler } from '../settlement/settler';
import { TicketService } from '../ticket-service/ticket-service';
import type { ChangeRequest } from './change.request';

export interface ChangeCall {
  readonly customerId: string;
  readonly orderId: string;
  readonly key: string;
  readonly request: ChangeRequest;
  readonly dryRun: boolean;
}

/** Each change that lapses leaves its void tickets in the order. */
const MAX_CHANGES_PER_ORDER = 50;

/** Changes tickets. If this is cut off after `ticket` has made the change, the sweep records it. */
@Injectable()
export class Changer {
  constructor(
    private readonly desk: OrderDesk,
    private readonly ticket: TicketService,
    private readonly settler: Settler,
  ) {}

  async change(call: ChangeCall): Promise<Idempotent<ChangeAnswer> | Refusal> {
    const order = await this.desk.owned(call.customerId, call.orderId);
    if (isRefusal(order)) return order;
    const request = holdRequestOf(order, call);
    if (isRefusal(request)) return request;
    const hold = await this.ticket.createHold(request);
    if (isRefusal(hold)) return inTermsOfChange(hold);
    if (call.dryRun) return { body: { ...quoteOf(hold), order: viewOf(order) }, replayed: false };

    const body = answerOf(await this.settler.follow(order, [hold]), hold.id);
    return { body, replayed: holdOf(order, hold.id) !== undefined };
  }

  /** Gives up a change that is waiting for payment. The old tickets stay as they are. */
  async cancel(
    customerId: string,
    orderId: string,
    changeId: string,
  ): Promise<ChangeAnswer | Refusal> {
    if (changeId === orderId) return refuse('not-found', 'No such change');
    const order = await this.desk.cancelHold(customerId, orderId, changeId);
    return isRefusal(order) ? order : answerOf(order, changeId);
  }
}

function holdRequestOf(order: Order, { key, request, dryRun }: ChangeCall): HoldRequest | Refusal {
  const tickets = namedTickets(order, request.ticketIds);
  if (isRefusal(tickets)) return tickets;
  const { holds, passengers } = order.contents;
  const [first] = holds;
  if (tickets.some(({ hold }) => hold !== first))
    return refuse('already-changed', 'A ticket can be changed only once');
  if (first.status !== 'confirmed') return refuse('ticket-not-issued', 'The order is not paid');
  // A key is never empty, so a dry run's id is never that of a real change.
  const id = digestOf('change', order.customerId, dryRun ? '' : key);
  if (holds.length > MAX_CHANGES_PER_ORDER && !holdOf(order, id)) {
    return refuse(
      'already-changed',
      `An order can have at most ${MAX_CHANGES_PER_ORDER} changes, lapsed ones included`,
    );
  }
  const { runId, fromStop, toStop, class: seatClass, wish } = request;
  const replaces = { id: first.id, runId: first.runId, passengers: passengersOf(tickets) };
  const riders = replaces.passengers.map((position) => {
    const { documentHash, type } = passengers[position] as Passenger;
    return { class: seatClass, wish: wish?.inFixedOrder(), documentHash, type };
  });
  const fingerprint = digestOf(runId, fromStop, toStop, riders, replaces);
  return {
    id,
    runId,
    fromStop,
    toStop,
    customerId: order.customerId,
    fingerprint,
    passengers: riders,
    replaces,
    dryRun,
  };
}

/** A change names one class and one wish, where an order names them for each passenger. */
function inTermsOfChange(refusal: Refusal): Refusal {
  const [error] = refusal.errors ?? [];
  if (!error?.pointer.startsWith('/passengers/')) return refusal;
  return invalid([{ ...error, pointer: error.pointer.replace(/^\/passengers\/\d+/, '') }]);
}

function answerOf(order: Order, changeId: string): ChangeAnswer {
  const view = viewOf(order);
  const change = view.changes.find((candidate) => candidate.changeId === changeId);
  if (!change) throw new Error(`Order ${order.id} lacks change ${changeId}`);
  return { id: changeId, ...change, order: view };
}
