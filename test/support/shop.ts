import { randomUUID } from 'node:crypto';
import { ADMIN, type CallOptions, PAYMENTS } from './http-client';
import { startWithoutKafka, type TestStack, type TestStackOptions } from './stack';

/** Noon in China, a few days before `TRAVEL_DATE`. */
export const SHOP_CLOCK = '2030-03-01T12:00:00+08:00';
export const TRAVEL_DATE = '2030-03-05';

export const row = (letters: string, seatClass = 'second', number = '1') => ({
  number,
  class: seatClass,
  rows: 1,
  letters,
});

/** A daily train with stops `NUMBER-0`, `NUMBER-1`, …, from 08:00, at 10 minutes and 10 yuan a leg. */
export function lineOf(number: string, stopCount: number, coaches: object[]) {
  const stops = Array.from({ length: stopCount }, (_, stop) => {
    const minutes = 8 * 60 + stop * 10;
    const time = [Math.floor(minutes / 60), minutes % 60]
      .map((n) => `${n}`.padStart(2, '0'))
      .join(':');
    return {
      station: `${number}-${stop}`,
      km: stop * 10,
      ...(stop > 0 && { arrival: time }),
      ...(stop < stopCount - 1 && { departure: time }),
    };
  });
  return {
    timeZone: 'Asia/Shanghai',
    currency: 'CNY',
    calendar: {},
    stops,
    coaches,
    tariff: { rate: 100 },
  };
}

export const rider = (seatClass = 'second') => ({
  name: 'Test Rider',
  documentId: randomUUID(),
  class: seatClass,
});

export interface BuyOptions extends CallOptions {
  /** Passengers, or just their classes. */
  riders?: (string | object)[];
  path?: string;
  /** Further fields of the body. */
  fields?: object;
  /** Which copy of `order` to call. */
  copy?: number;
}

/** A shop on a stack of its own, without Kafka, at `SHOP_CLOCK`. */
export async function openShop(options: TestStackOptions = {}) {
  return new Shop(await startWithoutKafka({ clock: SHOP_CLOCK, ...options }));
}

/** The calls that most tests make, each as a new customer unless told otherwise. */
export class Shop {
  private readonly owners = new Map<string, string>();

  constructor(readonly stack: TestStack) {}

  /** Publishes a train, and gives the id of its run on the date. */
  async publish(number: string, train: { stops: { station: string }[] }, date = TRAVEL_DATE) {
    const answer = await this.stack.ticket.put(`/v1/admin/trains/${number}`, train, ADMIN);
    if (answer.status >= 300) throw new Error(JSON.stringify(answer.body));
    const trains = await this.search(train.stops[0]!.station, train.stops[1]!.station, date);
    return trains.find((found) => found.train === number).runId as string;
  }

  line(number: string, stopCount: number, ...coaches: object[]) {
    return this.publish(number, lineOf(number, stopCount, coaches));
  }

  async search(from: string, to: string, date = TRAVEL_DATE, filters = {}): Promise<any[]> {
    const query = { from, to, date, ...filters };
    return (await this.stack.ticket.get('/v1/availability', { query })).body.trains;
  }

  /** Free seats by `from-to`. */
  async pairs(runId: string, seatClass = 'second', copy = 0): Promise<Record<string, number>> {
    const { body } = await this.stack.tickets[copy]!.get(`/v1/runs/${runId}/availability`);
    const ofClass = body.pairs.filter((pair: any) => pair.class === seatClass);
    return Object.fromEntries(
      ofClass.map((pair: any) => [`${pair.fromStop}-${pair.toStop}`, pair.available]),
    );
  }

  async buy(runId: string, fromStop: number, toStop: number, options: BuyOptions = {}) {
    const { riders = ['second'], copy = 0, customer = randomUUID(), key = randomUUID() } = options;
    const passengers = riders.map((one) => (typeof one === 'string' ? rider(one) : one));
    const body = { runId, fromStop, toStop, passengers, ...options.fields };
    const answer = await this.stack.orders[copy]!.post(options.path ?? '/v1/orders', body, {
      ...options,
      customer,
      key,
    });
    if (answer.status === 201) this.owners.set(answer.body.id, customer);
    return answer;
  }

  /** Buys, and gives the order. It throws on a refusal. */
  async order(...purchase: Parameters<Shop['buy']>) {
    const answer = await this.buy(...purchase);
    if (answer.status !== 201) throw new Error(JSON.stringify(answer.body));
    return answer.body;
  }

  async paidOrder(...purchase: Parameters<Shop['buy']>) {
    return (await this.pay(await this.order(...purchase))).body;
  }

  /** Joins the waitlist. The entry's order, once it has one, has the entry's id. */
  wait(runId: string, fromStop: number, toStop: number, options: BuyOptions = {}) {
    return this.buy(runId, fromStop, toStop, { ...options, path: '/v1/waitlist' });
  }

  async entry(entry: { id: string }) {
    return (await this.stack.order.get(`/v1/waitlist/${entry.id}`, this.ownerOf(entry))).body;
  }

  /** By default, every ticket that the order has. */
  refund(order: any, fields = {}, options: CallOptions = {}) {
    return this.afterSale('refunds', order, fields, options);
  }

  change(order: any, fields: object, options: CallOptions = {}) {
    return this.afterSale('changes', order, { class: 'second', ...fields }, options);
  }

  private afterSale(route: string, order: any, fields: object, options: CallOptions) {
    const body = { ticketIds: order.tickets.map((ticket: any) => ticket.id), ...fields };
    const call = { ...this.ownerOf(order), key: randomUUID(), ...options };
    return this.stack.order.post(`/v1/orders/${order.id}/${route}`, body, call);
  }

  /** An action of the operator. Gives the answer's body, be it a problem. */
  async act(
    kind: string,
    body: object,
    { copy = 0, ...options }: CallOptions & { copy?: number } = {},
  ) {
    const call = { ...ADMIN, key: randomUUID(), ...options };
    return (await this.stack.tickets[copy]!.post(`/v1/admin/actions/${kind}`, body, call)).body;
  }

  /** The options that call as the order's customer. */
  ownerOf(order: { id: string }): CallOptions {
    return { customer: this.owners.get(order.id) };
  }

  async reload(order: { id: string }) {
    return (await this.stack.order.get(`/v1/orders/${order.id}`, this.ownerOf(order))).body;
  }

  cancel(order: { id: string }) {
    return this.stack.order.post(`/v1/orders/${order.id}/cancel`, undefined, this.ownerOf(order));
  }

  pay(order: { id: string; total: object }, payment = {}) {
    const body = { paymentId: randomUUID(), amount: order.total, ...payment };
    return this.stack.order.post(`/v1/orders/${order.id}/payments`, body, PAYMENTS);
  }

  /** The types of the events that were committed for an order. */
  async eventsOf(order: { id: string }): Promise<string[]> {
    const query = 'SELECT type FROM railseat_order.outbox WHERE event_key = ? ORDER BY seq';
    return (await this.stack.sql(query, [order.id])).map((event: any) => event.type);
  }

  /** The differences that `railseat audit` finds. */
  async audit(...flags: string[]): Promise<any[]> {
    const { stdout, stderr } = await this.stack.cli(['audit', '--json', ...flags]);
    const { differences } = JSON.parse(stdout || '{}');
    if (!differences) throw new Error(`The audit failed: ${stdout}${stderr}`);
    return differences;
  }
}
