import { PAYMENTS, TRAVEL_DATE } from '../../support';
import type { Operation, Train } from '../checker/evidence';
import { COMMAND_TOPICS } from './commands';
import type { History, Request } from './history';

export interface Trip {
  runId: string;
  fromStop: number;
  toStop: number;
  class: string;
}

/** The calls of one customer, who never has more than one order. */
export class Customer {
  private count = 0;

  constructor(
    readonly id: string,
    private readonly history: History,
    private readonly prefersKafka = false,
  ) {}

  search({ number }: Train, fromStop: number, toStop: number) {
    const query = { from: `${number}-${fromStop}`, to: `${number}-${toStop}`, date: TRAVEL_DATE };
    return this.call('search', { method: 'GET', path: '/v1/availability', query });
  }

  /** Always under the same key. */
  order(trip: Trip, party = 1) {
    return this.call('order', { path: '/v1/orders', body: this.orderOf(trip, party), key: 'k' });
  }

  show(orderId: string) {
    return this.call('show', { method: 'GET', path: `/v1/orders/${orderId}`, orderId });
  }

  pay(orderId: string, amount: object, changeId?: string) {
    const body = { paymentId: this.newId(), amount, changeId };
    return this.call('pay', { ...PAYMENTS, path: `/v1/orders/${orderId}/payments`, body, orderId });
  }

  cancel(orderId: string) {
    return this.call('cancel', { path: `/v1/orders/${orderId}/cancel`, orderId });
  }

  refund(orderId: string, ticketIds: string[], key = this.newId()) {
    const path = `/v1/orders/${orderId}/refunds`;
    return this.call('refund', { path, body: { ticketIds }, key, orderId });
  }

  change(orderId: string, ticketIds: string[], trip: Trip, key = this.newId()) {
    const path = `/v1/orders/${orderId}/changes`;
    return this.call('change', { path, body: { ticketIds, ...trip }, key, orderId });
  }

  join(trip: Trip, party: number) {
    return this.call('join', { path: '/v1/waitlist', body: this.orderOf(trip, party), key: 'w' });
  }

  /** An entry that has been fulfilled is shown as it is. */
  withdraw(entryId: string) {
    return this.call('withdraw', { method: 'DELETE', path: `/v1/waitlist/${entryId}` });
  }

  newId() {
    return `${this.id}-${++this.count}`;
  }

  private orderOf({ class: seatClass, ...stretch }: Trip, party: number) {
    const passengers = Array.from({ length: party }, (_, at) => ({
      name: 'Test Rider',
      documentId: `${this.id}-p${at}`,
      class: seatClass,
    }));
    return { ...stretch, passengers };
  }

  private call(operation: Operation, request: Partial<Request> & { path: string }) {
    const { id } = this;
    const overKafka = this.prefersKafka && operation in COMMAND_TOPICS;
    return this.history.call({
      operation,
      actor: id,
      customer: id,
      overKafka,
      method: 'POST',
      ...request,
    });
  }
}
