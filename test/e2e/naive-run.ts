import { eventually, type Shop } from '../support';
import { legsOf, NaiveControls, type Stretch } from './naive-controls';

const SEATS = { first: ['1A', '1F'], second: ['1A', '1B', '1C', '1D', '1F'] };

export type SeatClass = keyof typeof SEATS;

/** One passenger's trip, which has several tickets if they change seats. */
export interface Trip {
  tickets: any[];
  status: string;
  /** Ticks until it lapses, while it is held. */
  ticks: number;
  isChange?: boolean;
  replacement?: Trip;
}

interface Order {
  view: any;
  status: string;
  trips: Trip[];
}

interface Entry extends Stretch {
  id: string;
  riders: SeatClass[];
  status: string;
}

const TICKS_TO_EXPIRY = 2;

/** Knows nothing of masks or queues: a seat is free if no live ticket on it overlaps. */
export class NaiveRun {
  readonly outcomes = new Set<string>();
  readonly seats = { ...SEATS };
  readonly controls = new NaiveControls();
  readonly orders: Order[] = [];
  private readonly entries: Entry[] = [];

  constructor(
    readonly shop: Shop,
    readonly runId: string,
    readonly stopCount: number,
  ) {}

  async order({ from, to }: Stretch, riders: SeatClass[], allowSeatChanges: boolean) {
    const parts = allowSeatChanges ? legsOf({ from, to }) : [{ from, to }];
    const fits = parts.every((part) => this.fits(part, riders, { from, to }));
    const mustChange = !this.fits({ from, to }, riders);
    const { status, body } = await this.shop.buy(this.runId, from, to, {
      riders,
      fields: { allowSeatChanges },
    });
    expect(body.code ?? status).toBe(fits ? 201 : this.refusalOf({ from, to }));
    this.outcomes.add(body.code ?? (mustChange ? 'sold with seat changes' : 'sold'));
    if (!fits) return;
    expect(body.tickets.length > riders.length).toBe(mustChange);
    this.adopt(body, { from, to }, riders);
  }

  async end(action: 'pay' | 'cancel', pick: number) {
    const order = this.orders.at(-1 - pick);
    if (!order) return;
    const { status, body } = await this.shop[action](order.view);
    const succeeds =
      order.status === 'pending' || (action === 'cancel' && order.status === 'cancelled');
    const refusal = order.status === 'paid' ? 'already-paid' : 'order-closed';
    expect(body.code ?? status).toBe(succeeds ? 200 : refusal);
    if (succeeds) {
      order.status = action === 'pay' ? 'paid' : 'cancelled';
      for (const trip of order.trips) trip.status = action === 'pay' ? 'issued' : 'void';
    }
    this.outcomes.add(body.code ?? order.status);
    await this.serveWaitlist();
  }

  async refund(pick: number) {
    const { order, trip, refusal } = this.issuedTrip(pick);
    if (!order) return;
    const { status, body } = await this.shop.refund({ id: order.view.id, tickets: trip.tickets });
    expect(body.code ?? status).toBe(refusal ?? 201);
    this.outcomes.add(refusal ?? 'refunded');
    if (!refusal) trip.status = 'refunded';
    await this.serveWaitlist();
  }

  async change(pick: number, stretch: Stretch, seatClass: SeatClass, pays: boolean) {
    const { order, trip, refusal: pending } = this.issuedTrip(pick);
    if (!order) return;
    const fields = {
      runId: this.runId,
      fromStop: stretch.from,
      toStop: stretch.to,
      class: seatClass,
    };
    const { status, body } = await this.shop.change(
      { id: order.view.id, tickets: trip.tickets },
      fields,
    );
    const soldOut = this.fits(stretch, [seatClass]) ? undefined : this.refusalOf(stretch);
    const refusal = trip.isChange ? 'already-changed' : (soldOut ?? pending);
    expect(body.code ?? status).toBe(refusal ?? 201);
    if (refusal) return void this.outcomes.add(refusal);

    const tickets = body.order.tickets.filter((ticket: any) =>
      body.newTicketIds.includes(ticket.id),
    );
    const replacement = (trip.replacement = {
      ...this.tripOf(tickets, stretch, seatClass),
      isChange: true,
    });
    order.trips.push(replacement);
    const fareOf = ({ tickets: parts }: Trip) =>
      parts.reduce<number>((sum, part) => sum + Number(part.price.amount), 0);
    const due = Math.max(0, fareOf(replacement) - fareOf(trip));
    expect(body.amountDue.amount).toBe(due);
    if (due > 0 && !pays) return;
    if (due > 0)
      await this.shop.pay(order.view, { changeId: body.changeId, amount: body.amountDue });
    [trip.status, replacement.status] = ['changed', 'issued'];
    this.outcomes.add(due > 0 ? 'changed once paid' : 'changed');
    await this.serveWaitlist();
  }

  async wait(stretch: Stretch, riders: SeatClass[]) {
    const { body } = await this.shop.wait(this.runId, stretch.from, stretch.to, { riders });
    const otherwise = this.controls.sells(stretch) ? 'waiting' : 'not-on-sale';
    expect(body.code ?? body.status).toBe(
      this.fits(stretch, riders) ? 'seats-available' : otherwise,
    );
    this.outcomes.add(body.code ?? body.status);
    if (body.code) return;
    const ahead = this.waiting().filter(
      (other) =>
        other.from < stretch.to &&
        stretch.from < other.to &&
        other.riders.some((name) => riders.includes(name)),
    );
    expect(body.position).toBe(ahead.length + 1);
    this.entries.push({ id: body.id, ...stretch, riders, status: 'waiting' });
  }

  async withdraw(pick: number) {
    const entry = this.entries.at(-1 - pick);
    if (!entry) return;
    if (entry.status === 'waiting') this.outcomes.add((entry.status = 'withdrawn'));
    const { body } = await this.shop.stack.order.delete(
      `/v1/waitlist/${entry.id}`,
      this.shop.ownerOf(entry),
    );
    expect(body.status).toBe(entry.status);
  }

  /** Follows the services' clock, which has been moved on. */
  async tick() {
    for (const order of this.orders) {
      for (const trip of order.trips) {
        if (trip.status !== 'held' || --trip.ticks > 0) continue;
        trip.status = 'void';
        if (!trip.isChange) this.outcomes.add((order.status = 'expired'));
      }
    }
    await eventually(() => this.checkOrders());
    await this.serveWaitlist();
    await eventually(() => this.check());
  }

  async check() {
    await this.checkOrders();
    const entries = await Promise.all(this.entries.map((entry) => this.shop.entry(entry)));
    expect(entries.map(({ status }) => status)).toEqual(this.entries.map(({ status }) => status));
    for (const seatClass of ['first', 'second'] as const) {
      const live = this.liveTickets(seatClass);
      const expected: Record<string, number> = {};
      for (let from = 0; from < this.stopCount; from++) {
        for (let to = from + 1; to < this.stopCount; to++) {
          expected[`${from}-${to}`] = this.freeSeats(
            seatClass,
            { from, to },
            { from, to },
            live,
          ).length;
        }
      }
      expect(await this.shop.pairs(this.runId, seatClass)).toEqual(expected);
    }
  }

  async checkOrders() {
    for (const order of this.orders) {
      const { status, tickets } = await this.shop.reload(order.view);
      const allBack =
        order.status === 'paid' && !order.trips.some((trip) => trip.status === 'issued');
      expect(status).toBe(allBack ? 'refunded' : order.status);
      expect(tickets.map((ticket: any) => `${ticket.status} ${ticket.seat}`)).toEqual(
        order.trips.flatMap((trip) => trip.tickets.map(({ seat }) => `${trip.status} ${seat}`)),
      );
    }
  }

  async serveWaitlist() {
    for (const entry of this.waiting()) {
      if (!this.fits(entry, entry.riders)) continue;
      expect(await this.shop.entry(entry)).toMatchObject({
        status: 'fulfilled',
        orderId: entry.id,
      });
      this.outcomes.add((entry.status = 'fulfilled'));
      this.adopt(await this.shop.reload(entry), entry, entry.riders);
    }
  }

  /** Takes the service's choice of seats into the model, if they were free and cover the trips. */
  private adopt(view: any, stretch: Stretch, riders: SeatClass[]) {
    const order: Order = { view, status: 'pending', trips: [] };
    this.orders.push(order);
    const tickets = [...view.tickets];
    for (const seatClass of riders) {
      const parts = tickets.splice(
        0,
        tickets.findIndex((ticket) => ticket.toStop === stretch.to) + 1,
      );
      order.trips.push(this.tripOf(parts, stretch, seatClass));
    }
    expect(tickets).toEqual([]);
  }

  private tripOf(tickets: any[], stretch: Stretch, seatClass: SeatClass): Trip {
    let stop = stretch.from;
    for (const ticket of tickets) {
      expect(ticket).toMatchObject({ class: seatClass, fromStop: stop });
      expect(this.freeSeats(seatClass, { from: stop, to: ticket.toStop }, stretch)).toContain(
        ticket.seat,
      );
      stop = ticket.toStop;
    }
    expect(stop).toBe(stretch.to);
    return { tickets, status: 'held', ticks: TICKS_TO_EXPIRY };
  }

  private issuedTrip(pick: number) {
    const found = this.orders
      .flatMap((order) => order.trips.map((trip) => ({ order, trip })))
      .filter(({ trip }) => trip.status === 'issued')
      .at(-1 - (pick % 3));
    if (!found) return {};
    return {
      ...found,
      refusal: found.trip.replacement?.status === 'held' ? 'change-pending' : undefined,
    };
  }

  waiting() {
    return this.entries.filter(({ status }) => status === 'waiting');
  }

  private refusalOf(journey: Stretch) {
    return this.controls.sells(journey) ? 'sold-out' : 'not-on-sale';
  }

  private fits(stretch: Stretch, riders: SeatClass[], journey = stretch) {
    return riders.every(
      (name) =>
        this.freeSeats(name, stretch, journey).length >=
        riders.filter((other) => other === name).length,
    );
  }

  liveTickets(seatClass: SeatClass) {
    const trips = this.orders.flatMap((order) => order.trips);
    const live = trips.filter(({ status }) => status === 'held' || status === 'issued');
    return live.flatMap(({ tickets }) => tickets).filter((ticket) => ticket.class === seatClass);
  }

  /** The seats that a journey may have for a part of the way. */
  freeSeats(seatClass: SeatClass, part: Stretch, journey = part, live?: any[]) {
    if (!this.controls.sells(journey)) return [];
    return this.unsoldSeats(seatClass, part, live).filter(
      (seat) => seatClass === 'first' || this.controls.allows(seat, part, journey),
    );
  }

  unsoldSeats(seatClass: SeatClass, { from, to }: Stretch, live = this.liveTickets(seatClass)) {
    const taken = live.filter((ticket) => ticket.fromStop < to && from < ticket.toStop);
    return this.seats[seatClass].filter((seat) => !taken.some((ticket) => ticket.seat === seat));
  }
}
