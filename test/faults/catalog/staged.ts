import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { eventually } from '../../support';
import { SEAT_PAGES_TOPIC } from '../checker/topics';
import type { Rig } from '../rig/rig';
import { PATIENCE_MS, type Round } from '../round';
import type { Fault } from '../trial';
import type { Trip } from '../workload/customer';
import { caughtUp, RECONCILERS } from './groups';

/** On a busy machine a hold may lapse before it is paid or cancelled, so each step can try again. */
function orderAnd(round: Round, step: 'pay' | 'cancel', trip: Trip) {
  return eventually(async () => {
    const customer = round.customer();
    const { id, total } = (await customer.order(trip)).answer;
    if (!id) throw new Error('The seat is not free');
    const { outcome } = await (step === 'pay' ? customer.pay(id, total) : customer.cancel(id));
    expect(outcome).toBe('succeeded');
    return id as string;
  }, PATIENCE_MS);
}

/** Gives the change events of the run's only page, once all of them have been applied. */
async function appliedChanges(rig: Rig, runId: string) {
  const query = 'SELECT version FROM railseat_ticket.seat_pages WHERE run_id = ?';
  const [{ version }] = await rig.sql(query, [runId]);
  const changes = () => rig.topics.changes.filter(({ key }) => key?.includes(runId));
  await eventually(() => changes().length >= version, PATIENCE_MS);
  await caughtUp(rig, RECONCILERS);
  return changes();
}

/** Faults that only one guard stands against, set up so that they strike at it every time. */
export const STAGED_FAULTS = {
  'no-fault': {
    what: 'Nothing goes wrong',
    async strike(round) {
      await round.progress(['order', 'pay', 'cancel', 'change', 'refund', 'join'], 1);
      const trip = await round.reserve();
      const copies = round.rig.copiesOf('ticket').map((copy) => round.rig.http(copy));
      const allOffer = async (count: number) => {
        const path = `/v1/runs/${trip.runId}/availability`;
        const answers = await Promise.all(copies.map((copy) => copy.get(path)));
        return answers.every(({ body }) => body.pairs[0].available === count);
      };
      await eventually(() => allOffer(1));
      const soldAtMs = Date.now();
      await orderAnd(round, 'pay', trip);
      await eventually(() => allOffer(0));
      round.figures.searchLagMs = Date.now() - soldAtMs;
    },
  },

  'ticket-drained': {
    what: 'SIGTERM reaches `ticket` while a request is half sent',
    staged: true,
    async strike({ rig }) {
      const [part, http] = [rig.part('ticket'), rig.http('ticket')];
      const { hostname, port } = new URL(http.url);
      const socket = connect(Number(port), hostname);
      await new Promise((sent) =>
        socket.write('GET /v1/stations?q=R HTTP/1.1\r\nHost: x\r\n', sent),
      );
      // By the time that it has answered these, it has read the half.
      for (let count = 0; count < 3; count++) await http.get('/health/live');
      const stopping = part.stop();
      await eventually(() => expect(http.get('/health/live')).rejects.toThrow('ECONNREFUSED'));
      socket.write('\r\n');
      expect(await text(socket)).toMatch(/^HTTP\/1.1 200/);
      await stopping;
      await part.start();
    },
  },

  'redis-forgets-a-sale': {
    what: 'Redis shows a sold seat as free, and a second customer asks for it',
    staged: true,
    async strike(round) {
      const trip = await round.reserve();
      await orderAnd(round, 'pay', trip);
      await appliedChanges(round.rig, trip.runId);
      const key = `railseat:{${trip.runId}}:seats`;
      const { redis } = round.rig.stack;
      await redis.hset(key, 'checkedAt', Date.now());
      expect(await redis.hdel(key, '0')).toBe(1);
      const second = round.customer();
      const { outcome, answer } = await second.order(trip);
      if (outcome === 'succeeded') await second.pay(answer.id, answer.total);
    },
  },

  'kafka-repeats-an-old-event': {
    what: 'An old change event arrives after the newest',
    staged: true,
    async strike(round) {
      const { rig } = round;
      const trip = await round.reserve();
      await orderAnd(round, 'cancel', trip);
      await orderAnd(round, 'pay', trip);
      const seatWasFree = (await appliedChanges(rig, trip.runId)).at(-2)!;
      expect((await round.converge()).violations).toEqual([]);
      const producer = rig.topics.client.producer();
      await producer.connect();
      await producer.send({ topic: SEAT_PAGES_TOPIC, messages: [seatWasFree] });
      await producer.disconnect();
      await caughtUp(rig, RECONCILERS);
      // At once, since the next comparison with MySQL would cover it up.
      return round.checkNow();
    },
  },

  'rpc-repeats-a-cancellation': {
    what: 'A cancellation reaches `ticket` again after its seat has been sold anew',
    staged: true,
    async strike(round) {
      const { network } = round.rig;
      const trip = await round.reserve();
      const requests = await network.record('rpc', () => orderAnd(round, 'cancel', trip));
      await orderAnd(round, 'pay', trip);
      const cancellation = requests.findLast(({ bytes }) => bytes.includes('"action":"cancel"'));
      await network.repeat(cancellation!, /"status":"cancelled"/);
    },
  },
} satisfies Record<string, Fault>;
