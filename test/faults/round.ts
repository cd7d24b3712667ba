import { setTimeout as delay } from 'node:timers/promises';
import { ADMIN, eventually, lineOf, row, TRAVEL_DATE } from '../support';
import { check, type Violation } from './checker/check';
import { type Evidence, type Operation, readStored, type Train } from './checker/evidence';
import type { Rig } from './rig/rig';
import { Customer } from './workload/customer';
import { Dice } from './workload/dice';
import { History } from './workload/history';
import { operate } from './workload/operator';
import { Visit } from './workload/visit';

/** No promise is this slow. It only keeps a broken run from hanging. */
export const PATIENCE_MS = 90_000;
const CHECK_PAUSE_MS = 250;
/** How long search may trail a commit when nothing is wrong. */
export const SEARCH_LAG_MS = 2000;
/** Nine legs, so that a mask has a second byte. */
const CROWD_STOPS = 10;
/** Fixed places in the crowd, or all of it would end up waiting for a Kafka that is down. */
const KAFKA_USER_IN_EVERY = 6;

export interface Load {
  seed: string;
  /** Customers at once. Each thinks between calls, which bounds the rate. */
  crowd: number;
}

/** One fault's share of a rig: fresh trains, a crowd that uses them, and its history. */
export class Round {
  private static count = 0;
  readonly prefix = `R${++Round.count}x`;
  readonly history: History;
  readonly trains: Train[] = [];
  readonly forgotten = new Set<string>();
  /** What the fault measured, for the report. */
  readonly figures: Record<string, number> = {};
  private readonly scene = { trains: [] as Train[], leaving: false, now: () => this.now() };
  private crowd: Promise<unknown> = Promise.resolve();
  private customerCount = 0;
  private isQuiet = true;

  constructor(
    readonly rig: Rig,
    private readonly load: Load,
  ) {
    this.history = new History(rig);
  }

  now() {
    return this.rig.stack.now();
  }

  customer(prefersKafka = false) {
    return new Customer(`${this.prefix}${++this.customerCount}`, this.history, prefersKafka);
  }

  /** Publishes a train that the checker will look at. */
  async publish(stopCount: number, coaches: ReturnType<typeof row>[]) {
    const number = `${this.prefix}${this.trains.length}`;
    const ticket = this.rig.http('ticket');
    const line = lineOf(number, stopCount, coaches);
    const query = { from: `${number}-0`, to: `${number}-1`, date: TRAVEL_DATE };
    await eventually(async () => {
      expect(
        (await ticket.put(`/v1/admin/trains/${number}`, line, ADMIN)).body.code,
      ).toBeUndefined();
    });
    let runId = '';
    for (const copy of this.rig.copiesOf('ticket')) {
      const search = () => this.rig.http(copy).get('/v1/availability', { query });
      runId = await eventually(async () => (await search()).body.trains[0].runId);
    }
    const seats: Train['seats'] = {};
    for (const coach of coaches) {
      const count = coach.rows * coach.letters.replace(' ', '').length;
      seats[coach.class] = (seats[coach.class] ?? 0) + count;
    }
    const train = { number, runId, stopCount, seats };
    this.trains.push(train);
    return train;
  }

  /** A train of one leg that the crowd leaves alone, and the trip on it. */
  async reserve(coach = row('A')) {
    const { runId } = await this.publish(2, [coach]);
    return { runId, fromStop: 0, toStop: 1, class: coach.class };
  }

  async startCrowd() {
    const coaches = [row('AC', 'first'), row('ABC DF', 'second', '2')];
    const trainCount = Math.max(2, Math.round(this.load.crowd / 8));
    while (this.scene.trains.length < trainCount)
      this.scene.trains.push(await this.publish(CROWD_STOPS, coaches));
    const diceOf = (actor: string) => new Dice(`${this.load.seed} ${actor}`);
    const visitors = Array.from({ length: this.load.crowd }, async (_, place) => {
      while (!this.scene.leaving) {
        const usesKafka = this.rig.commands.isOpen && place % KAFKA_USER_IN_EVERY === 0;
        const customer = this.customer(usesKafka);
        await new Visit(customer, diceOf(customer.id), this.scene).run();
      }
    });
    const operator = `${this.prefix}operator`;
    this.isQuiet = false;
    this.crowd = Promise.all([
      ...visitors,
      operate(operator, this.history, diceOf(operator), this.scene),
    ]).finally(() => (this.isQuiet = true));
  }

  /** Waits until calls that begin from now on have succeeded. */
  async progress(operations: Operation[] = ['search', 'order', 'pay'], count = 3) {
    const sinceMs = this.now();
    await eventually(() => {
      const lacking = operations.filter(
        (one) => this.history.succeeded(one, sinceMs).length < count,
      );
      if (lacking.length > 0) throw new Error(`Too few of these succeeded: ${lacking}`);
    }, PATIENCE_MS);
  }

  /** Sends the crowd home, and checks until every promise holds or one is broken for good. */
  async converge() {
    this.scene.leaving = true;
    const startMs = Date.now();
    let [exactMs, lastExactAtMs] = [0, -Infinity];
    for (;;) {
      const { isQuiet } = this;
      const violations = await this.checkNow();
      const convergedMs = Date.now() - startMs;
      const isExact = !violations.some(({ promise }) => promise === 'P9');
      // Customers are still finishing, and search may trail each of their commits a little.
      if (isExact && Date.now() - lastExactAtMs > SEARCH_LAG_MS + CHECK_PAUSE_MS)
        exactMs = convergedMs;
      if (isExact) lastExactAtMs = Date.now();
      if (violations.some(({ final }) => final))
        return { violations: violations.filter(({ final }) => final), convergedMs, exactMs };
      if (isQuiet && violations.length === 0) return { violations, convergedMs, exactMs };
      if (convergedMs > PATIENCE_MS) {
        if (!isQuiet)
          violations.push({ promise: 'P11', final: true, text: 'Calls are unanswered' });
        return { violations, convergedMs, exactMs };
      }
      await delay(CHECK_PAUSE_MS);
    }
  }

  async checkNow(): Promise<Violation[]> {
    return check(await this.gather());
  }

  async close() {
    this.scene.leaving = true;
    this.history.closed = true;
    await this.crowd;
  }

  async gather(): Promise<Evidence> {
    const { rig, trains, forgotten } = this;
    const runIds = trains.map(({ runId }) => runId);
    const calls = this.history.calls.map((call) => ({ ...call }));
    // Before the searches, which would mend it.
    const hashes = await Promise.all(
      runIds.map((runId) => rig.readHash(`railseat:{${runId}}:seats`).catch(() => undefined)),
    );
    const stored = await eventually(() => readStored(rig.mysql, runIds, this.prefix));
    const cancels = this.history.calls.filter(({ operation }) => operation === 'cancel');
    const asking = rig.copiesOf('ticket').flatMap((copy) =>
      runIds.map(async (runId) => {
        const answer = await rig
          .http(copy)
          .get(`/v1/runs/${runId}/availability`)
          .catch(() => undefined);
        return { copy, runId, pairs: answer?.body.pairs };
      }),
    );
    return {
      ...stored,
      trains,
      calls,
      forgotten,
      askedToCancel: new Set(cancels.map(({ orderId }) => orderId)),
      cached: new Map(runIds.map((runId, at) => [runId, hashes[at]])),
      offered: await Promise.all(asking),
      delivered: rig.topics.events,
    };
  }
}
