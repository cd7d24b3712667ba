import { ClientKafka } from '@nestjs/microservices';
import { commandTopic, DEAD_LETTER_TOPIC, eventTopic } from '@railseat/kafka';
import Ajv from 'ajv';
import { execa } from 'execa';
import { createConnection } from 'mysql2/promise';
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { firstValueFrom } from 'rxjs';
import { Sealer } from '../../apps/order/src/messaging/sealer';
import {
  ADMIN,
  afterFile,
  type Answer,
  eventually,
  lineOf,
  PAYMENTS,
  rider,
  row,
  Shop,
  SHOP_CLOCK,
  startStack,
  type TestStack,
} from '../support';
import { CommandSender } from '../support/command-sender';
import { clusterAt, TopicReader } from '../support/topic-reader';

const ASYNC = { headers: { prefer: 'wait=5, respond-async' } };
const SECRET_RIDER = { name: 'Zelda Hidden', documentId: 'SECRET-123456', class: 'second' };
const SECRETS = /Zelda|SECRET-12/;
const GROUPS = {
  'railseat.order.queue': ['railseat.order.queue'],
  'railseat.order.commands': ['railseat.order.create', 'railseat.order.cancel'],
};

let stack: TestStack;
let shop: Shop;
let sender: CommandSender;
let readers: Record<'orders' | 'inventory' | 'queue' | 'deadLetters', TopicReader>;

const kafkaIsUp = () =>
  eventually(async () => (await stack.order.get('/health/ready')).body.checks.kafka === 'up');

beforeAll(async () => {
  stack = await startStack({ clock: SHOP_CLOCK });
  shop = new Shop(stack);
  const { kafkaBrokers } = stack.info;
  await kafkaIsUp();
  sender = new CommandSender(kafkaBrokers);
  readers = {
    orders: new TopicReader(kafkaBrokers, eventTopic('railseat.orders')),
    inventory: new TopicReader(kafkaBrokers, eventTopic('railseat.inventory')),
    queue: new TopicReader(kafkaBrokers, commandTopic('railseat.order.queue', 6)),
    deadLetters: new TopicReader(kafkaBrokers, DEAD_LETTER_TOPIC),
  };
});

const orderCommand = (runId: string, fields = {}) => ({
  ...{ customerId: randomUUID(), idempotencyKey: 'key', runId, fromStop: 0, toStop: 1 },
  passengers: [rider()],
  ...fields,
});

const eventsOf = (type: string, reader = readers.orders): any[] =>
  reader.messages
    .filter(({ headers }) => headers.ce_type === `railseat.${type}`)
    .map(({ value }) => JSON.parse(value!));

const eventLike = (type: string, fields: object) =>
  eventually(() => expect(eventsOf(type)).toContainEqual(expect.objectContaining(fields)));

const decided = ({ headers }: Answer, customer: string) =>
  eventually(async () => {
    const { body } = await stack.order.get(headers.location!, { customer });
    return body.status !== 'queued' && body;
  });

const deadLetters = async (...args: string[]) =>
  JSON.parse((await stack.cli(['dead-letters', ...args, '--json'])).stdout);

/** Has every queued order and order command delivered again, and waits until they are served. */
async function redeliver() {
  const cluster = clusterAt(stack.info.kafkaBrokers);
  const admin = cluster.client.admin();
  await stack.part('order').stop();
  await eventually(() => admin.deleteGroups(Object.keys(GROUPS)));
  await admin.disconnect();
  await stack.part('order').start();
  for (const [group, topics] of Object.entries(GROUPS)) {
    for (const topic of topics) {
      await eventually(async () => (await cluster.groupLag(group, topic)) === 0);
    }
  }
}

describe('queued orders', () => {
  test('are served in their turn, shown to their owner alone, and unreadable in Kafka', async () => {
    const runId = await shop.line('Q1', 3, row('ABC'));
    const accepted = [];
    for (let n = 0; n < 6; n++) {
      const riders = [{ ...SECRET_RIDER, documentId: `${SECRET_RIDER.documentId}${n}` }];
      accepted.push(await shop.buy(runId, 0, 2, { ...ASYNC, customer: `q${n}`, riders }));
    }
    expect(accepted[0]).toMatchObject({
      status: 202,
      headers: { 'preference-applied': 'respond-async' },
      body: { status: 'queued' },
    });
    const ends = await Promise.all(accepted.map((answer, n) => decided(answer, `q${n}`)));
    expect(ends.map(({ order, problem }) => order?.status ?? problem.code)).toEqual([
      ...['pending', 'pending', 'pending'],
      ...['sold-out', 'sold-out', 'sold-out'],
    ]);
    expect(ends[0].order.tickets[0].passenger.name).toBe(SECRET_RIDER.name);
    const stranger = await stack.order.get(accepted[0]!.headers.location!, { customer: 'q1' });
    expect(stranger.status).toBe(404);
    await eventually(() => readers.queue.messages.length === 6);
    expect(readers.queue.messages.map(({ key }) => key)).toEqual(Array(6).fill(runId));
    expect(JSON.stringify(readers.queue.messages)).not.toMatch(SECRETS);
  });

  test('share their keys with direct orders', async () => {
    const runId = await shop.line('Q2', 3, row('ABC'));
    const call = { customer: 'both', key: 'one', riders: [rider()] };
    const first = await shop.buy(runId, 0, 1, { ...call, ...ASYNC });
    const { orderId } = await decided(first, 'both');
    const replayed = { 'idempotent-replayed': 'true' };
    expect(await shop.buy(runId, 0, 1, { ...call, ...ASYNC })).toMatchObject({
      status: 202,
      headers: { ...replayed, location: first.headers.location },
    });
    expect(await shop.buy(runId, 0, 1, call)).toMatchObject({
      status: 201,
      headers: replayed,
      body: { id: orderId },
    });
    expect((await shop.buy(runId, 1, 2, { ...call, ...ASYNC })).status).toBe(422);
  });

  test('are refused past their deadline, though a seat is free', async () => {
    const runId = await shop.line('Q3', 2, row('A'));
    const inTheWay = await shop.order(runId, 0, 1);
    const accepted = await shop.buy(runId, 0, 1, { ...ASYNC, customer: 'late' });
    expect((await decided(accepted, 'late')).problem.code).toBe('sold-out');
    await shop.cancel(inTheWay);

    // The same request is put back unserved, as if it had waited for ten minutes.
    process.env.RAILSEAT_DOCUMENT_SECRET = stack.env.RAILSEAT_DOCUMENT_SECRET;
    const sealer = new Sealer();
    const { messages, rawValues } = readers.queue;
    const message = await eventually(() => messages.find(({ key }) => key === runId) ?? false);
    const queued = JSON.parse(String(sealer.open(rawValues[messages.indexOf(message)]!)));
    queued.queuedAtMs -= 600_000;
    await stack.sql('DELETE FROM railseat_order.verdicts WHERE id = ?', [queued.id]);
    const value = sealer.seal(Buffer.from(JSON.stringify(queued)));
    await sender.produce([{ ...message, topic: 'railseat.order.queue', key: runId, value }]);

    expect((await decided(accepted, 'late')).problem.code).toBe('deadline-passed');
    expect((await shop.buy(runId, 0, 1)).status).toBe(201);
  });
});

describe('commands', () => {
  // Closed while Kafka is up: without it, the client's consumer restarts for ever.
  let client: ClientKafka;
  afterAll(() => client.close());

  test("are answered to Nest's ClientKafka", async () => {
    const runId = await shop.line('C1', 3, row('A'));
    client = new ClientKafka({
      client: { brokers: stack.info.kafkaBrokers, logCreator: () => () => undefined },
      consumer: { groupId: 'nest', maxWaitTimeInMs: 200 },
      subscribe: { fromBeginning: true },
    });
    client.subscribeToResponseOf('railseat.order.create');
    await client.connect();
    const send = (command: object) => firstValueFrom(client.send('railseat.order.create', command));

    const command = orderCommand(runId);
    const created = await send(command);
    const shown = await stack.order.get(`/v1/orders/${created.body.id}`, {
      customer: command.customerId,
    });
    expect(created).toEqual({ status: 201, body: shown.body });
    expect(await send(command)).toEqual(created);
    expect((await send({ ...command, toStop: 2 })).body.code).toBe('idempotency-key-reused');
    const { status, body } = await shop.buy(runId, 0, 1);
    expect(await send(orderCommand(runId))).toEqual({ status, body });
  });

  test('take an order through payment, refund and settlement', async () => {
    const command = orderCommand(await shop.line('C2', 3, row('AB')));
    const { customerId } = command;
    const { id: orderId, total, tickets } = (await sender.ask('order.create', command)).body;
    const payment = { orderId, paymentId: randomUUID(), amount: total };
    expect((await sender.ask('payment.captured', payment)).body.status).toBe('paid');
    const cancel = await sender.ask('order.cancel', { customerId, orderId });
    expect(cancel).toMatchObject({ status: 409, body: { code: 'already-paid' } });
    await eventLike('command.refused', { orderId, command: cancel.topic, code: 'already-paid' });

    const refund = { customerId, orderId, idempotencyKey: 'r', ticketIds: [tickets[0].id] };
    const [{ refundId }] = (await sender.ask('order.refund', refund)).body.order.refunds;
    const settle = (outcome: string) => sender.ask('refund.settled', { refundId, outcome });
    expect((await settle('failed')).body.status).toBe('failed');
    const path = `/v1/refunds/${refundId}/settlement`;
    const success = { outcome: 'succeeded' };
    expect((await stack.order.post(path, success, { customer: customerId })).status).toBe(403);
    expect((await stack.order.post(path, success, PAYMENTS)).body.status).toBe('succeeded');
    expect((await settle('succeeded')).status).toBe(200);
    expect((await settle('failed')).body.code).toBe('refund-settled');
    expect((await shop.eventsOf({ id: orderId })).filter((t) => t.startsWith('refund'))).toEqual([
      'refund.requested',
      'refund.failed',
      'refund.succeeded',
    ]);
  });

  test('that are old sell nothing, but still find their order', async () => {
    const runId = await shop.line('C3', 3, row('AB'));
    const [fresh, stale] = [orderCommand(runId), orderCommand(runId)];
    const old = { timestamp: String(Date.now() - 600_000) };
    const { body } = await sender.ask('order.create', fresh);
    expect((await sender.ask('order.create', fresh, old)).body.id).toBe(body.id);
    expect((await sender.ask('order.create', stale, old)).body.code).toBe('deadline-passed');
  });

  test('that cannot be served become dead letters, block nothing, and can be replayed', async () => {
    const runId = await shop.line('C4', 3, row('AB'));
    const invalid = orderCommand(runId, { toStop: 'last', passengers: [SECRET_RIDER] });
    const { customerId, idempotencyKey, ...body } = invalid;
    const overHttp = await stack.order.post('/v1/orders', body, { customer: customerId, key: 'k' });
    expect((await sender.ask('order.create', invalid)).body).toEqual(overHttp.body);
    expect((await sender.ask('order.cancel', JSON.stringify(invalid).slice(1))).status).toBe(400);
    expect((await sender.ask('order.cancel', ' '.repeat(900_000))).status).toBe(413);
    const headers = { kafka_replyTopic: 'railseat.orders', kafka_correlationId: 'x' };
    await sender.produce([{ topic: 'railseat.order.cancel', key: 'test', value: null, headers }]);

    // The payment comes before its order, as when the order's database was restored.
    const late = orderCommand(runId);
    const order = (await sender.ask('order.create', late)).body;
    const rename = (from: string, to: string) =>
      stack.sql('UPDATE railseat_order.orders SET id = ? WHERE id = ?', [to, from]);
    await rename(order.id, 'hidden');
    const payment = { orderId: order.id, paymentId: 'early', amount: order.total };
    expect((await sender.ask('payment.captured', payment)).status).toBe(404);
    await rename('hidden', order.id);
    await eventLike('command.refused', { paymentId: 'early', code: 'not-found' });

    await eventually(() => readers.deadLetters.messages.length >= 5);
    const listed = (await deadLetters('list')).deadLetters;
    expect(listed.map(({ code }: any) => code).sort()).toEqual([
      ...['bad-request', 'bad-request', 'invalid-request', 'not-found', 'too-large'],
    ]);
    expect(listed[0].reason).toMatch(/toStop/);
    const lost = listed.find(({ code }: any) => code === 'not-found');
    expect(JSON.parse(lost.value)).toEqual(payment);
    expect(await deadLetters('replay', lost.id, listed[0].id)).toEqual({
      replayed: [listed[0].id, lost.id],
    });
    await eventLike('order.paid', { orderId: order.id });
    await eventually(() => readers.deadLetters.messages.length >= 8);
    const after = (await deadLetters('list')).deadLetters;
    expect(after).toHaveLength(4);
    expect(after[3]).toMatchObject({ reason: listed[0].reason, sealed: true });
    expect(JSON.stringify([readers.deadLetters, readers.orders])).not.toMatch(SECRETS);
  });

  test('outlast a passing failure, in their order', async () => {
    const runId = await shop.line('C5', 3, row('AB'));
    const order = await shop.order(runId, 0, 1);
    const pay = (paymentId: string) =>
      sender.ask('payment.captured', { orderId: order.id, paymentId, amount: order.total });
    const blocker = await createConnection(stack.info.mysqlUrl);
    await blocker.query('LOCK TABLES railseat_order.verdicts WRITE');
    const answers = Promise.all([pay('first'), pay('second')]);
    const blocked = "SELECT id FROM information_schema.processlist WHERE info LIKE 'SELECT id, c%'";
    const { id } = await eventually(async () => (await stack.sql(blocked))[0] ?? false);
    await stack.sql('KILL ?', [id]);
    await blocker.end();
    expect((await answers).map(({ status }) => status)).toEqual([200, 409]);
  });

  test('and queued orders that were refused stay refused when they come again', async () => {
    const runId = await shop.line('C6', 3, row('A'));
    const winner = orderCommand(runId);
    const { id: orderId } = (await sender.ask('order.create', winner)).body;
    const loser = orderCommand(runId);
    const refused = await sender.ask('order.create', loser);
    const call = { ...ASYNC, customer: 'loser', key: 'one', riders: [rider()] };
    const queued = await shop.buy(runId, 0, 1, call);
    expect((await decided(queued, 'loser')).status).toBe('refused');
    await sender.ask('order.cancel', { customerId: winner.customerId, orderId });

    await redeliver();
    await eventually(() => sender.repliesTo(refused.id).length > 1);
    expect(sender.repliesTo(refused.id).at(-1).body.code).toBe('sold-out');
    expect((await sender.ask('order.create', loser)).body.code).toBe('sold-out');
    expect((await decided(queued, 'loser')).status).toBe('refused');
    // The seat is still there, and over HTTP a refusal does not use the key up.
    await kafkaIsUp();
    expect((await decided(await shop.buy(runId, 0, 1, call), 'loser')).status).toBe('placed');
  });
});

test('the AsyncAPI document is valid, and real messages of every kind match it', async () => {
  const train = lineOf('E1', 3, [row('A')]);
  const runId = await shop.publish('E1', train);
  const first = await shop.order(runId, 0, 2);
  const entry = (await shop.wait(runId, 0, 2)).body;
  await shop.cancel(first);
  await eventLike('waitlist.fulfilled', { orderId: entry.id });
  await shop.pay(await shop.reload(entry));
  train.stops[0]!.departure = '07:55';
  await shop.publish('E1', train);
  await eventLike('order.disrupted', { orderId: entry.id });
  const call = { ...ADMIN, key: 'storm' };
  await stack.ticket.post('/v1/admin/actions/cancel', { runId, reason: 'Storm' }, call);
  await shop.order(await shop.line('E2', 3, row('A')), 0, 1);
  await stack.advanceClock(3_600_000);

  const { body: document } = await stack.order.get('/asyncapi.json');
  const ajv = new Ajv({ strict: false, validateFormats: false, validateSchema: false });
  const faultsOf = (schema: object, value: unknown) =>
    ajv.validate(schema, value) ? [] : [{ value, errors: ajv.errors }];
  const faultsIn = (schema: object, value: unknown) =>
    faultsOf({ ...schema, components: document.components }, value);
  const specification = jest.requireActual('@asyncapi/specs/schemas/3.0.0-without-$id.json');
  expect(faultsOf(specification, document)).toEqual([]);

  for (const name of ['orders', 'inventory'] as const) {
    const { messages } = document.channels[`railseat.${name}`];
    const typeOf = ({ headers }: any) => headers.ce_type.replace('railseat.', '');
    await eventually(() =>
      expect(new Set(readers[name].messages.map(typeOf))).toEqual(new Set(Object.keys(messages))),
    );
    for (const message of readers[name].messages) {
      const { headers, payload } = messages[typeOf(message)];
      expect(faultsOf(headers, message.headers)).toEqual([]);
      // Closed, so that a field that the document lacks is noticed too.
      const closed = { ...payload, additionalProperties: typeOf(message) === 'command.refused' };
      expect(faultsOf(closed, JSON.parse(message.value!))).toEqual([]);
    }
  }
  const commandTopics = Object.keys(document.operations).filter(
    (name) => document.operations[name].action === 'receive',
  );
  const accepted = sender.answered.filter(({ reply }) => reply.status < 300);
  expect(new Set(accepted.map(({ topic }) => topic))).toEqual(new Set(commandTopics));
  for (const { topic, value } of accepted) {
    const { payload } = document.channels[topic].messages.command;
    expect(faultsIn(payload, value)).toEqual([]);
    expect(faultsIn(payload, {})).not.toEqual([]);
  }
  for (const { topic, reply } of sender.answered) {
    expect(faultsOf(document.channels[`${topic}.reply`].messages.reply.payload, reply)).toEqual([]);
  }
});

test('the example takes an order from created to paid to refunded', async () => {
  const runId = await shop.line('X1', 3, row('A'));
  const run = (script: string, ...args: string[]) => {
    const path = join(__dirname, '../../examples/payment-service', script);
    const child = execa(process.execPath, [path, ...args], { env: stack.env, reject: false });
    afterFile(() => child.kill());
    return child;
  };
  const payments = run('payments.js');
  const { stdout, exitCode } = await run('customer.js', runId);
  payments.kill();
  expect(stdout.split('\n').filter((line) => !line.startsWith('{'))).toEqual([
    'order.created pending',
    'order.paid paid',
    'order.changed refunded',
    'refund.requested requested',
    'refund.succeeded succeeded',
  ]);
  expect(exitCode).toBe(0);
});

test('with Kafka down an order is served directly, whatever it prefers', async () => {
  const runId = await shop.line('D1', 3, row('AB'));
  await stack.part('kafka').kill();
  for (let n = 0; n < 2; n++) {
    const { status, headers } = await shop.buy(runId, 0, 1, ASYNC);
    expect([status, headers['preference-applied']]).toEqual([201, undefined]);
  }
});
