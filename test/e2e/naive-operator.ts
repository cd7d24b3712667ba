import { ADMIN, eventually } from '../support';
import type { Stretch } from './naive-controls';
import type { NaiveRun, Trip } from './naive-run';

/** The letters of the second class in each consist that a run can be given. */
export const CONSISTS = ['ABC DF', 'AB DG', 'BC FGH'];

/** Acts on a run, and does the same to its model. */
export class NaiveOperator {
  private readonly blocks: { seat: string; stretch: Stretch }[] = [];

  constructor(private readonly run: NaiveRun) {}

  async block(pick: number, stretch: Stretch, whenSold: 'keep' | 'move') {
    const { run } = this;
    const seat = run.seats.second.at(pick % run.seats.second.length)!;
    const fields = { coach: '2', seats: [seat], fromStop: stretch.from, toStop: stretch.to };
    const { tickets } = await this.act('block', { ...fields, whenSold, refundUnseated: true });
    this.blocks.push({ seat, stretch });
    run.controls.setBlocked(seat, stretch, true);
    const onIt = run
      .liveTickets('second')
      .filter(
        (ticket) =>
          ticket.seat === seat && ticket.fromStop < stretch.to && stretch.from < ticket.toStop,
      );
    await this.follow(tickets, onIt);
  }

  /** Lifts the first half of the latest block, or all of it. */
  async unblock(half: boolean) {
    const { seat, stretch } = this.blocks.pop() ?? {};
    if (!seat || !stretch || !this.run.seats.second.includes(seat)) return;
    const { from } = stretch;
    const to = half ? Math.ceil((from + stretch.to) / 2) : stretch.to;
    await this.act('unblock', { coach: '2', seats: [seat], fromStop: from, toStop: to });
    this.run.controls.setBlocked(seat, { from, to }, false);
    await this.run.serveWaitlist();
  }

  /** Resumes the stop that is stopped, or else stops this one. */
  async toggleSale(stop: number) {
    const { stoppedStops } = this.run.controls;
    const [stopped] = stoppedStops;
    await this.act(stopped === undefined ? 'stop-sale' : 'resume-sale', { stop: stopped ?? stop });
    if (stopped === undefined) stoppedStops.add(stop);
    else stoppedStops.clear();
    await this.run.serveWaitlist();
  }

  async toggleQuota(size: number, legs: number) {
    const { run } = this;
    if (run.controls.quota) {
      await this.act('end-quota', { name: 'long' });
      run.controls.quota = undefined;
    } else {
      const minLegs = Math.min(legs, run.stopCount - 1);
      const free = run.freeSeats('second', { from: 0, to: run.stopCount - 1 });
      await this.act('set-quota', {
        name: 'long',
        class: 'second',
        seats: size,
        minLegs,
        untilMinutesBeforeDeparture: 0,
      });
      const seats = await this.quotaSeats();
      expect(seats).toHaveLength(Math.min(size, free.length));
      expect(free).toEqual(expect.arrayContaining(seats));
      run.controls.quota = { seats, size, minLegs };
    }
    await run.serveWaitlist();
  }

  async swap(pick: number) {
    const { run } = this;
    const which = pick % CONSISTS.length;
    const { tickets } = await this.act('swap', {
      consist: `consist-${which}`,
      refundUnseated: true,
    });
    run.seats.second = Array.from(CONSISTS[which]!.replace(' ', ''), (letter) => `1${letter}`);
    const { quota } = run.controls;
    if (quota) {
      const surviving = quota.seats.filter((seat) => run.seats.second.includes(seat));
      quota.seats = await this.quotaSeats();
      expect(quota.seats).toEqual(expect.arrayContaining(surviving));
      expect(quota.seats.length).toBeLessThanOrEqual(quota.size);
    }
    await this.follow(
      tickets,
      run.liveTickets('second').filter(({ seat }) => !run.seats.second.includes(seat)),
    );
  }

  async cancel() {
    const { run } = this;
    const { tickets } = await this.act('cancel', {});
    run.controls.cancelled = true;
    for (const entry of run.waiting()) entry.status = 'failed';
    await this.follow(tickets, [...run.liveTickets('first'), ...run.liveTickets('second')]);
    expect([...run.liveTickets('first'), ...run.liveTickets('second')]).toEqual([]);
  }

  private async act(kind: string, fields: object) {
    const answer = await this.run.shop.act(kind, { runId: this.run.runId, ...fields });
    expect(answer).toMatchObject({ runs: [{}] });
    this.run.outcomes.add(kind);
    return answer.runs[0];
  }

  private async quotaSeats(): Promise<string[]> {
    const { shop, runId } = this.run;
    const { body } = await shop.stack.ticket.get(`/v1/admin/runs/${runId}/occupancy`, ADMIN);
    return body.seats.filter(({ quota }: any) => quota).map(({ seat }: any) => seat);
  }

  /** Takes the service's decisions into the model, if they cover `affected` and move nobody else. */
  private async follow(touched: any[], affected: any[]) {
    const { run } = this;
    const affectedIds = affected.map(({ id }) => id);
    expect(touched.map(({ ticketId }) => ticketId)).toEqual(expect.arrayContaining(affectedIds));
    const moves = touched.filter(({ fate }) => fate === 'moved');
    for (const { ticketId, fate } of touched) {
      run.outcomes.add(fate);
      if (fate === 'unseated') this.unseat(ticketId);
      else expect(affectedIds).toContain(ticketId);
    }
    const moving = moves.map(({ ticketId }) => affected.find(({ id }) => id === ticketId));
    for (const ticket of moving) ticket.seat = undefined;
    for (const [index, { fromStop: from, toStop: to, movedTo }] of moves.entries()) {
      expect(run.unsoldSeats('second', { from, to })).toContain(movedTo.seat);
      expect(run.controls.isBlocked(movedTo.seat, { from, to })).toBe(false);
      moving[index].seat = movedTo.seat;
    }
    await eventually(() => run.checkOrders());
    await run.serveWaitlist();
  }

  private unseat(ticketId: string) {
    const has = (trip: Trip) => trip.tickets.some(({ id }) => id === ticketId);
    const order = this.run.orders.find(({ trips }) => trips.some(has))!;
    const trip = order.trips.find(has)!;
    if (order.status === 'pending') order.status = 'cancelled';
    if (trip.status === 'issued') trip.status = 'refunded';
    if (trip.status === 'held') trip.status = 'void';
    if (trip.replacement?.status === 'held') trip.replacement.status = 'void';
  }
}
