import { Injectable } from '@nestjs/common';
import {
  type EntryList,
  type EntryView,
  invalid,
  isRefusal,
  type Refusal,
  refuse,
} from '@railseat/contracts';
import type { Idempotent } from '@railseat/http';
import { Documents } from '../orders/documents';
import { digestOf, isOrderId } from '../orders/order-id';
import { OrderStore } from '../orders/order-store';
import { TicketService } from '../ticket-service/ticket-service';
import { WaitingParties } from './waiting-parties';
import type { AlternativeRequest, WaitlistRequest } from './waitlist.request';

/** A customer's waitlist entries. The queue itself is `ticket`'s. */
@Injectable()
export class Waitlist {
  constructor(
    private readonly ticket: TicketService,
    private readonly parties: WaitingParties,
    private readonly store: OrderStore,
    private readonly documents: Documents,
  ) {}

  async join(
    customerId: string,
    key: string,
    request: WaitlistRequest,
  ): Promise<Idempotent<EntryView> | Refusal> {
    const insisting = request.passengers.findIndex((passenger) => passenger.wish?.required);
    if (insisting >= 0) {
      return invalid([
        {
          pointer: `/passengers/${insisting}/wish/required`,
          detail: 'cannot be set on the waitlist',
        },
      ]);
    }
    const { passengers, riders } = this.documents.partyOf(request.passengers);
    const wanted: AlternativeRequest[] = [{}, ...(request.alternatives ?? [])];
    const choices = wanted.map((choice) => ({
      runId: choice.runId ?? request.runId,
      fromStop: choice.fromStop ?? request.fromStop,
      toStop: choice.toStop ?? request.toStop,
      class: choice.class,
    }));
    const deadlineMs = request.deadline === undefined ? undefined : Date.parse(request.deadline);
    const id = digestOf('waitlist', customerId, key);
    const fingerprint = digestOf(choices, deadlineMs, passengers, riders);

    await this.parties.keep({ entryId: id, fingerprint, customerId, passengers });
    const receipt = await this.ticket.call('waitlist.join', {
      id,
      customerId,
      fingerprint,
      passengers: riders,
      choices,
      deadlineMs,
    });
    return isRefusal(receipt)
      ? receipt
      : { body: await this.withOrder(receipt.entry), replayed: receipt.replayed };
  }

  async list(customerId: string): Promise<EntryList | Refusal> {
    const entries = await this.ticket.call('waitlist.list', { customerId });
    return isRefusal(entries) ? entries : { entries };
  }

  async ask(
    call: 'waitlist.get' | 'waitlist.withdraw',
    customerId: string,
    id: string,
  ): Promise<EntryView | Refusal> {
    if (!isOrderId(id)) return refuse('not-found', 'No such waitlist entry');
    const entry = await this.ticket.call(call, { id, customerId });
    return isRefusal(entry) ? entry : this.withOrder(entry);
  }

  /** An `orderId` that is shown can be opened, even if the sweep has yet to come by. */
  private async withOrder(entry: EntryView): Promise<EntryView> {
    if (entry.orderId && !(await this.store.find(entry.orderId))) {
      await this.parties.createOrders(await this.ticket.call('holds.get', [entry.orderId]));
    }
    return entry;
  }
}
