import { ORDERS_TOPIC } from '@railseat/contracts';
import { eventTopic } from '@railseat/kafka';
import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { eventually, rider, Shop, SHOP_CLOCK, startStack } from '../support';
import { TopicReader } from '../support/topic-reader';

const BUYERS = 8;
const PACE_MS = 50;
const TRAINS = ['R1', 'R2', 'R3', 'R4'];
const LEGS = 40;
const COACH = { number: '1', class: 'second', rows: 40, letters: 'ABC DF' };
/** The copy had closed its port, or an idle connection just as the request was sent. */
const NOT_TAKEN = ['ECONNREFUSED', 'ECONNRESET', 'EPIPE'];

test('a rolling restart of every copy, under load, loses and doubles nothing', async () => {
  const copies = { ticket: 2, order: 2, relay: 2 };
  const stack = await startStack({ copies, clock: SHOP_CLOCK });
  const shop = new Shop(stack);
  const events = new TopicReader(stack.info.kafkaBrokers, eventTopic(ORDERS_TOPIC));
  const runIds: string[] = [];
  for (const train of TRAINS) runIds.push(await shop.line(train, LEGS + 1, COACH));
  await eventually(
    async () => (await stack.tickets[1]!.get(`/v1/runs/${runIds.at(-1)}`)).status === 200,
  );

  const sold: string[] = [];
  const unexpected: unknown[] = [];
  const load = { running: true, next: 0 };
  /** As a gateway would: one retry, with the same key, on the other copy. */
  const buy = async (turn: number) => {
    const purchase = { customer: randomUUID(), key: randomUUID(), riders: [rider()] };
    const leg = Math.floor(turn / TRAINS.length) % LEGS;
    const send = (copy: number) =>
      shop.buy(runIds[turn % TRAINS.length]!, leg, leg + 1, { ...purchase, copy });
    const copy = Math.floor(turn / TRAINS.length) % 2;
    const first = await send(copy).catch((error: unknown) => {
      if (!NOT_TAKEN.includes((error as { code: string }).code)) throw error;
    });
    const answer = first && first.status !== 503 ? first : await send(1 - copy);
    if (answer.status === 201) sold.push(answer.body.id);
    else unexpected.push(answer.body);
  };
  const buyers = Array.from({ length: BUYERS }, async () => {
    while (load.running) {
      await buy(load.next++).catch((error: unknown) => unexpected.push(String(error)));
      await delay(PACE_MS);
    }
  });
  const salesGoOn = () => {
    const goal = sold.length + 5 * BUYERS;
    return eventually(() => sold.length >= goal);
  };

  try {
    for (const name of ['ticket', 'ticket-2', 'order', 'order-2', 'relay', 'relay-2']) {
      await salesGoOn();
      await stack.part(name).stop();
      expect(await stack.part(name).log.read()).not.toMatch(/"level":"(error|fatal)"/);
      await salesGoOn();
      // With one relay down, this is the other's work.
      const last = sold.at(-1);
      await eventually(() => events.messages.some(({ key }) => key === last));
      await stack.part(name).start();
    }
  } finally {
    load.running = false;
    await Promise.all(buyers);
  }

  expect(unexpected).toEqual([]);
  const stored = await stack.sql('SELECT id FROM railseat_order.orders');
  expect(stored.map(({ id }: any) => id).sort()).toEqual(sold.sort());
  await eventually(() => new Set(events.messages.map(({ key }) => key)).size === sold.length);
  expect(await shop.audit()).toEqual([]);
});
