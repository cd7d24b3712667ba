import { setTimeout as delay } from 'node:timers/promises';
import type { Train } from '../checker/evidence';
import type { Customer, Trip } from './customer';
import type { Dice } from './dice';

const MAX_THINK_MS = 200;
const WAITLIST_THINKS = 5;

export interface Scene {
  readonly trains: readonly Train[];
  /** Set when the crowd is leaving: those who have paid then keep their tickets. */
  readonly leaving: boolean;
  now(): number;
}

/** What one customer does, from search to refund. Most give their seats back, so that sale goes on. */
export class Visit {
  constructor(
    private readonly customer: Customer,
    private readonly dice: Dice,
    private readonly scene: Scene,
  ) {}

  async run() {
    const { customer, dice } = this;
    await this.think();
    const train = dice.pick(this.scene.trains);
    const [trip, party] = [this.tripOn(train), dice.pick([1, 1, 2, 3])];
    await customer.search(train, trip.fromStop, trip.toStop);
    const { outcome, answer } = await this.maybeTwice(() => customer.order(trip, party));
    if (outcome === 'succeeded') await this.settle(answer);
    else if (answer?.code === 'sold-out' && dice.chance(50)) await this.wait(trip, party);
  }

  private async wait(trip: Trip, party: number) {
    const { customer } = this;
    const joined = await this.maybeTwice(() => customer.join(trip, party));
    if (joined.outcome !== 'succeeded') return;
    for (let thinks = 0; thinks < WAITLIST_THINKS; thinks++) await this.think();
    const orderId = (await customer.withdraw(joined.answer.id)).answer?.orderId;
    const shown = orderId && (await customer.show(orderId));
    if (shown?.outcome === 'succeeded') await this.settle(shown.answer);
  }

  private async settle({ id, total, expiresAt }: any) {
    const { customer, dice } = this;
    const pay = (amount = total) => customer.pay(id, amount);
    const cancel = () => customer.cancel(id);
    const untilExpiry = (lateMs: number) =>
      delay(Math.max(0, Date.parse(expiresAt) + lateMs - this.scene.now()));
    const plans = [
      ...Array.from({ length: 7 }, () => pay),
      cancel,
      () => Promise.resolve(),
      () => Promise.all([pay(), cancel()]),
      () => Promise.all([pay(), pay()]),
      () => pay({ ...total, amount: Number(total.amount) + 1 }).then(() => pay()),
      () => untilExpiry(dice.pick([-20, 0, 300])).then(() => pay()),
    ];
    await this.think();
    await dice.pick<() => Promise<unknown>>(plans)();
    if (dice.chance(50)) await this.change(id);
    await this.refund(id);
  }

  private async change(orderId: string) {
    const { customer, dice } = this;
    const ticketIds = (await this.issuedTickets(orderId)).slice(0, dice.pick([1, 3]));
    if (ticketIds.length === 0) return;
    const [trip, key] = [this.tripOn(dice.pick(this.scene.trains)), customer.newId()];
    const { outcome, answer } = await this.maybeTwice(() =>
      customer.change(orderId, ticketIds, trip, key),
    );
    if (outcome !== 'succeeded' || answer.status !== 'pending') return;
    if (dice.chance(85)) await customer.pay(orderId, answer.amountDue, answer.changeId);
    else await delay(Math.max(0, Date.parse(answer.expiresAt) - this.scene.now()));
  }

  private async refund(orderId: string) {
    const { customer, dice } = this;
    const ticketIds = await this.issuedTickets(orderId);
    while (ticketIds.length > 0 && !this.scene.leaving) {
      const [some, key] = [ticketIds.splice(0, dice.pick([1, 3])), customer.newId()];
      await this.maybeTwice(() => customer.refund(orderId, some, key));
    }
  }

  private async issuedTickets(orderId: string): Promise<string[]> {
    await this.think();
    const tickets: any[] = (await this.customer.show(orderId)).answer?.tickets ?? [];
    return tickets.filter(({ status }) => status === 'issued').map(({ id }) => id);
  }

  /** Now and then sends a request again, at the same moment or after its success. */
  private async maybeTwice<T extends { outcome: string }>(send: () => Promise<T>) {
    const way = this.dice.below(8);
    if (way === 0) {
      const both = await Promise.all([send(), send()]);
      return both.find(({ outcome }) => outcome === 'succeeded') ?? both[0];
    }
    const first = await send();
    if (way === 1 && first.outcome === 'succeeded') await send();
    return first;
  }

  private tripOn({ runId, stopCount, seats }: Train): Trip {
    const fromStop = this.dice.below(stopCount - 1);
    const toStop = fromStop + 1 + this.dice.below(stopCount - 1 - fromStop);
    const classes = Object.entries(seats).flatMap(([name, count]) => Array(count).fill(name));
    return { runId, fromStop, toStop, class: this.dice.pick(classes) };
  }

  private think() {
    return delay(this.dice.below(MAX_THINK_MS));
  }
}
