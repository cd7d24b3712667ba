import { OrderedProducer, seatPagesTopic } from '@railseat/kafka';
import fc from 'fast-check';
import { randomUUID } from 'node:crypto';
import { ADMIN, afterFile, eventually, startStack, type TestStack } from '../support';
import { clusterAt, TopicReader } from '../support/topic-reader';

const SEATS = 150;
const TOPIC = seatPagesTopic('railseat_ticket');

let stack: TestStack;
let producer: OrderedProducer;
let day = 10;

beforeAll(async () => {
  // With these settings, only the binlog can bring a commit to Redis.
  const env = { RAILSEAT_DIRECT_CACHE_WRITE: 'false', RAILSEAT_CACHE_TRUST_SECONDS: '86400' };
  stack = await startStack({ env, clock: '2030-03-09T00:00:00Z' });
  const train = {
    timeZone: 'UTC',
    currency: 'EUR',
    calendar: {},
    stops: [
      { station: 'A', departure: '10:00' },
      { station: 'B', arrival: '11:00', departure: '11:02' },
      { station: 'C', arrival: '12:00' },
    ],
    coaches: [{ number: '1', class: 'second', rows: SEATS / 5, letters: 'ABC DF' }],
    tariff: { rate: 10 },
  };
  expect((await stack.ticket.put('/v1/admin/trains/R1', train, ADMIN)).status).toBeLessThan(300);
  producer = new OrderedProducer(clusterAt(stack.info.kafkaBrokers), [TOPIC]);
  afterFile(() => producer.disconnect());
});

/** An unsold run, which searching for it has put in Redis. */
async function freshRun() {
  const query = { from: 'A', to: 'C', date: `2030-03-${++day}` };
  const search = async () => (await stack.ticket.get('/v1/availability', { query })).body.trains[0];
  const { runId } = await search();
  const available = async () => (await search()).classes[0].available;
  return { runId: runId as string, available };
}

async function order(runId: string, partySize: number) {
  const customer = randomUUID();
  const passengers = Array.from({ length: partySize }, (_, index) => ({
    name: 'Test Rider',
    documentId: `P${index}${customer.slice(0, 8)}`,
    class: 'second',
  }));
  const body = { runId, fromStop: 0, toStop: 2, passengers };
  const answer = await stack.order.post('/v1/orders', body, { customer, key: customer });
  expect(answer.status).toBe(201);
  return async () => {
    const path = `/v1/orders/${answer.body.id}/cancel`;
    expect((await stack.order.post(path, undefined, { customer })).status).toBe(200);
  };
}

const drained = () =>
  eventually(async () =>
    expect((await stack.relay.get('/backlog')).body).toEqual({ transactions: 0, changeEvents: 0 }),
  );

/** Each page as its version and masks, in hexadecimal. */
async function inRedis(runId: string) {
  const { checkedAt, ...pages } = await stack.redis.hgetallBuffer(`railseat:{${runId}}:seats`);
  return Object.fromEntries(Object.entries(pages).map(([page, v]) => [page, v.toString('hex')]));
}

async function inMysql(runId: string) {
  const rows = await stack.sql(
    `SELECT page, LOWER(CONCAT(LPAD(HEX(version), 12, '0'), HEX(masks))) AS value
     FROM railseat_ticket.seat_pages WHERE run_id = ?`,
    [runId],
  );
  return Object.fromEntries(rows.map(({ page, value }: any) => [page, value]));
}

const send = (messages: { key: string; value: string | null }[]) =>
  producer.send(
    messages.map(({ key, value }) => ({ topic: TOPIC.name, key, value })),
    new AbortController().signal,
  );

test('with the direct cache write off, the binlog alone converges', async () => {
  const { runId, available } = await freshRun();
  const cancels = await Promise.all(Array.from({ length: 12 }, () => order(runId, 9)));
  await Promise.all(cancels.slice(0, 4).map((cancel) => cancel()));
  await drained();
  expect(Object.keys(await inMysql(runId)).length).toBeGreaterThan(1);
  expect(await inRedis(runId)).toEqual(await inMysql(runId));
  await eventually(async () => expect(await available()).toBe(SEATS - 8 * 9));
});

test('it does not while the relay is stopped, and does once that is back', async () => {
  const { runId, available } = await freshRun();
  await stack.part('relay').stop();
  await order(runId, 2);
  expect(await inMysql(runId)).not.toEqual({});
  expect(await inRedis(runId)).toEqual({});
  expect(await available()).toBe(SEATS);

  await stack.part('relay').start();
  await eventually(async () => expect(await available()).toBe(SEATS - 2));
});

test('replaying the whole topic, shuffled and doubled, changes nothing', async () => {
  const { runId } = await freshRun();
  for (let round = 0; round < 8; round++) {
    const [cancel] = await Promise.all([order(runId, 5), order(runId, 9)]);
    await cancel();
  }
  await drained();
  const runIds = (await stack.sql('SELECT id FROM railseat_ticket.runs')).map(({ id }: any) => id);
  const snapshot = () => Promise.all(runIds.map(inRedis));
  const before = await snapshot();
  expect(before).toEqual(await Promise.all(runIds.map(inMysql)));

  // Each version of each page was one event.
  const [{ events }] = await stack.sql(
    'SELECT SUM(version) AS events FROM railseat_ticket.seat_pages',
  );
  const { messages } = new TopicReader(stack.info.kafkaBrokers, TOPIC);
  await eventually(() => expect(messages).toHaveLength(Number(events)));
  const doubled = [...messages, ...messages].map(({ key, value }) => ({ key: key!, value }));
  const [shuffled] = fc.sample(fc.shuffledSubarray(doubled, { minLength: doubled.length }), {
    seed: 3,
    numRuns: 1,
  });
  // In one batch the newest would hide the rest, so the oldest also comes last, alone.
  const oldest = doubled.find(({ key }) => key.includes(runId))!;
  for (const batch of [shuffled!, [oldest]]) {
    await send(batch);
    await drained();
    expect(await snapshot()).toEqual(before);
  }
});

test.each([
  ['deleted', 'DELETE FROM railseat_ticket.seat_pages'],
  ['edited', "UPDATE railseat_ticket.seat_pages SET masks = REPEAT(x'00', LENGTH(masks))"],
])('a row that is %s by hand reaches search', async (_, statement) => {
  const { runId, available } = await freshRun();
  await order(runId, 3);
  await eventually(async () => expect(await available()).toBe(SEATS - 3));
  await stack.sql(`${statement} WHERE run_id = ?`, [runId]);
  await eventually(async () => expect(await available()).toBe(SEATS));
  expect(await inRedis(runId)).toEqual(await inMysql(runId));
});

test('malformed messages block nothing', async () => {
  const { runId } = await freshRun();
  const key = JSON.stringify({ run_id: runId });
  const after = { run_id: runId, page: 0, version: 2 ** 50, masks: '' };
  await send([
    { key: 'no key', value: null },
    { key, value: 'not JSON' },
    { key, value: JSON.stringify({ op: 'c', after }) },
  ]);
  await drained();
  await order(runId, 1);
  await drained();
  expect(await inRedis(runId)).toEqual(await inMysql(runId));
  expect((await stack.ticket.get('/metrics')).body).toContain('{outcome="unreadable"} 2');
});

test('ticket starts and sells while Kafka is down, and the cache catches up afterwards', async () => {
  const { runId } = await freshRun();
  await stack.part('kafka').kill();
  await stack.part('ticket').restart();
  expect((await stack.ticket.get('/health/ready')).body).toMatchObject({
    status: 'degraded',
    checks: { kafka: 'down' },
  });
  await order(runId, 1);
  expect(await inRedis(runId)).toEqual({});
  await stack.part('kafka').start();
  await drained();
  expect(await inRedis(runId)).toEqual(await inMysql(runId));
});

test('events wait in Kafka while Redis does not answer', async () => {
  const { runId } = await freshRun();
  await drained();
  stack.part('redis').pause();
  await order(runId, 1);
  await eventually(async () =>
    expect(await stack.part('ticket').log.read()).toContain('Cannot handle'),
  );
  expect((await stack.relay.get('/backlog')).body.changeEvents).toBe(1);
  stack.part('redis').resume();
  await drained();
  expect(await inRedis(runId)).toEqual(await inMysql(runId));
});
