import { createSigner } from 'fast-jwt';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import {
  ADMIN,
  eventually,
  openShop,
  PAYMENTS,
  rider,
  row,
  type Shop,
  type TestStack,
} from '../support';

let stack: TestStack;
let shop: Shop;
let runId: string;
let roomyRunId: string;

beforeAll(async () => {
  const env = { RAILSEAT_LOG_LEVEL: 'debug' };
  shop = await openShop({ env });
  stack = shop.stack;
  runId = await shop.line('B1', 3, row('ABC DF'));
  roomyRunId = await shop.line('B9', 2, row('ABC DF'));
});

describe('access', () => {
  const signed = (claims: object, key = stack.info.jwtSecret) => createSigner({ key })(claims);

  it.each([
    ['no token', () => undefined],
    ['a token of another signer', () => signed({ sub: 'x' }, 'k'.repeat(32))],
    ['an expired token', () => signed({ sub: 'x', exp: 1 })],
    ['a token without a subject', () => signed({})],
    ['an unsigned token', () => createSigner({ algorithm: 'none' })({ sub: 'x' })],
  ])('refuses %s', async (_, token) => {
    const answer = await stack.order.get('/v1/orders', { token: token() });
    expect(answer).toMatchObject({ status: 401, headers: { 'www-authenticate': 'Bearer' } });
  });

  it("hides another customer's order, and asks for scopes", async () => {
    const order = await shop.order(runId, 0, 1);
    const path = `/v1/orders/${order.id}`;
    const payment = { paymentId: 'self-made', amount: order.total };
    const answers = [
      await stack.order.get(path, { customer: 'stranger' }),
      await stack.order.post(`${path}/cancel`, undefined, { customer: 'stranger' }),
      await stack.order.post(`${path}/payments`, payment, shop.ownerOf(order)),
      await stack.order.post(`${path}/payments`, payment, ADMIN),
      await stack.order.get('/v1/admin/audit', PAYMENTS),
      await stack.ticket.put('/v1/admin/trains/B1', {}, shop.ownerOf(order)),
    ];
    expect(answers.map((answer) => answer.status)).toEqual([404, 404, 403, 403, 403, 403]);
    expect(await shop.reload(order)).toEqual(order);
  });

  it('answers RPC only with the secret', async () => {
    const port = Number(stack.env.RAILSEAT_TICKET_RPC!.split(':')[1]);
    async function ping(secret?: string) {
      const message = JSON.stringify({ id: '1', pattern: 'ping', data: { secret, body: null } });
      const socket = connect(port, '127.0.0.1');
      socket.write(`${message.length}#${message}`);
      const outcome = await Promise.race(
        ['data', 'close'].map((event) => once(socket, event).then(() => event)),
      );
      socket.destroy();
      return outcome;
    }
    const secrets = [stack.env.RAILSEAT_RPC_SECRET, 'wrong', undefined];
    expect(await Promise.all(secrets.map(ping))).toEqual(['data', 'close', 'close']);
  });
});

it('keeps a document out of MySQL, Redis and the logs, and a name out of all but the order', async () => {
  const passenger = { name: 'Unmistakable Name', documentId: 'E98765432X', class: 'second' };
  const order = await shop.order(runId, 1, 2, { riders: [passenger] });
  await shop.pay(order);
  await shop.buy(runId, 1, 2, { riders: [{ ...passenger, class: 'none' }] });

  const places: Record<string, string> = {};
  const tables = await stack.sql(`SELECT CONCAT(table_schema, '.', table_name) AS name
    FROM information_schema.tables WHERE table_schema LIKE 'railseat%'`);
  for (const { name } of tables)
    places[name] = JSON.stringify(await stack.sql(`SELECT * FROM ${name}`));
  for (const key of await stack.redis.keys('*'))
    places[key] = key + String(await stack.redis.dumpBuffer(key));
  for (const file of readdirSync(join(stack.dir, 'logs'))) {
    places[file] = readFileSync(join(stack.dir, 'logs', file), 'utf8');
  }
  const holding = (text: string) =>
    Object.keys(places).filter((place) => places[place]!.includes(text));
  expect(holding('98765432')).toEqual([]);
  expect(holding(passenger.name)).toEqual(['railseat_order.orders']);
});

it.each([`O'Neil "Jr"`, '\\', "\\'; --", '50\\% \\_ ? :x', '雷𠮷 😀'])(
  'stores %s as it was given',
  async (text) => {
    const riders = [{ ...rider(), name: text }];
    const body = { runId: roomyRunId, fromStop: 0, toStop: 1, passengers: riders };
    const as = { customer: text, key: 'k' };
    const { id, total } = (await stack.order.post('/v1/orders', body, as)).body;
    await stack.order.post(
      `/v1/orders/${id}/payments`,
      { paymentId: text, amount: total },
      PAYMENTS,
    );
    expect((await stack.order.get('/v1/orders', as)).body.orders).toMatchObject([
      { id, tickets: [{ passenger: { name: text } }], payments: [{ paymentId: text }] },
    ]);
  },
);

describe('bad input', () => {
  const good = () => ({ runId, fromStop: 0, toStop: 2, passengers: [rider()] });
  const post = (body: unknown, options = {}) =>
    stack.order.post('/v1/orders', body, { customer: 'careless', key: 'k', ...options });
  const withRider = (fields: object) => ({ passengers: [{ ...rider(), ...fields }] });

  afterEach(async () => {
    expect((await stack.order.get('/v1/orders', { customer: 'careless' })).body.orders).toEqual([]);
  });

  it.each([
    ['/runId', { runId: undefined }],
    ['/runId', { runId: ['x'] }],
    ['/fromStop', { fromStop: '0' }],
    ['/fromStop', { fromStop: -1 }],
    ['/fromStop', { fromStop: 2, toStop: 3 }],
    ['/toStop', { toStop: 1.5 }],
    ['/toStop', { toStop: 0 }],
    ['/toStop', { toStop: 3 }],
    ['/passengers', { passengers: [] }],
    ['/passengers', { passengers: rider() }],
    ['/passengers', { passengers: Array.from({ length: 10 }, () => rider()) }],
    ['/passengers/0', { passengers: [null] }],
    ['/passengers/0', { passengers: [[rider()]] }],
    ['/passengers/0/name', withRider({ name: ' ' })],
    ['/passengers/0/name', withRider({ name: 'a\u0000b' })],
    ['/passengers/0/name', withRider({ name: '\ud800' })],
    ['/passengers/0/name', withRider({ name: 'x'.repeat(101) })],
    ['/passengers/0/documentId', withRider({ documentId: 12345 })],
    ['/passengers/0/class', withRider({ class: 'constructor' })],
    ['/passengers/0/klass', withRider({ klass: 'second' })],
    ['/constructor', { constructor: 'x' }],
  ])('names %s in %j', async (pointer, change) => {
    const { status, headers, body } = await post({ ...good(), ...change });
    expect([status, headers['content-type']]).toEqual([
      422,
      'application/problem+json; charset=utf-8',
    ]);
    expect(body).toMatchObject({ code: 'invalid-request', errors: [{ pointer }] });
  });

  it.each([
    [400, 'broken JSON', () => post('{"runId":')],
    [400, 'a missing key', () => post(good(), { key: undefined })],
    [404, 'an unknown run', () => post({ ...good(), runId: "G1'; --车" })],
    [413, 'a huge body', () => post({ ...good(), runId: 'x'.repeat(70_000) })],
    [
      415,
      'a form',
      () => post('a=b', { headers: { 'content-type': 'application/x-www-form-urlencoded' } }),
    ],
    [422, 'no body', () => post('')],
    [422, 'a deep body', () => post('['.repeat(30_000) + ']'.repeat(30_000))],
    [422, 'a long key', () => post(good(), { key: 'k'.repeat(256) })],
    [404, 'a made-up order', () => stack.order.get('/v1/orders/%E8%BD%A6', { customer: 'x' })],
    [422, 'a made-up cursor', () => stack.order.get('/v1/orders?cursor=x', { customer: 'x' })],
    [422, 'a payment without money', () => shop.pay({ id: 'x', total: [] })],
    [
      422,
      'a date that does not exist',
      () => stack.ticket.get('/v1/availability?from=B1-0&to=B1-1&date=2030-02-30'),
    ],
    [422, 'a repeated parameter', () => stack.ticket.get('/v1/stations?q=a&q=b')],
    [
      404,
      'an unknown station',
      () => stack.ticket.get('/v1/availability?from=zz9&to=B1-1&date=2030-03-05'),
    ],
    [404, 'a made-up run', () => stack.ticket.get('/v1/runs/nope/availability')],
    [
      422,
      'a backwards stretch',
      () => stack.ticket.get(`/v1/runs/${runId}/seats?fromStop=1&toStop=0`),
    ],
    [400, 'a broken URL', () => stack.ticket.get('/v1/runs/%zz')],
  ])('answers %i to %s', async (status, _, call) => {
    expect(await call()).toMatchObject({ status, body: { status, code: expect.any(String) } });
  });
});

it('describes its routes in OpenAPI', async () => {
  const { paths, components } = (await stack.order.get('/openapi.json')).body;
  expect(paths['/v1/orders'].post.parameters).toMatchObject([
    { name: 'Idempotency-Key', required: true },
    { name: 'Prefer', required: false },
  ]);
  expect(components.schemas.OrderRequest.properties.passengers.maxItems).toBe(9);
  expect((await stack.ticket.get('/openapi.json')).body.paths).toHaveProperty(['/v1/availability']);
});

it("follows an order by its request's id, through both logs and its events", async () => {
  const requestId = 'trace-1';
  const { headers, body } = await shop.buy(runId, 0, 1, { headers: { 'x-request-id': requestId } });
  await shop.cancel(body);
  const odd = await shop.buy(runId, 0, 1, { headers: { 'x-request-id': 'two words' } });
  expect([headers['x-request-id'], odd.headers['x-request-id']]).toEqual([
    requestId,
    expect.stringMatching(/^[\w-]{36}$/),
  ]);

  const linesOf = (service: string) =>
    readFileSync(join(stack.dir, 'logs', `${service}.log`), 'utf8')
      .split('\n')
      .filter((line) => line.includes(requestId))
      .map((line) => JSON.parse(line));
  await eventually(() => {
    expect(linesOf('ticket')).toMatchObject([{ holdId: body.id }]);
    expect(linesOf('order')).toMatchObject([
      { orderId: body.id, msg: 'order.created' },
      { msg: 'order.cancelled' },
    ]);
  });
  const events = await stack.sql('SELECT payload FROM railseat_order.outbox WHERE event_key = ?', [
    body.id,
  ]);
  expect(events.map(({ payload }: any) => JSON.parse(payload).requestId)).toEqual([
    requestId,
    requestId,
  ]);
});

it('counts orders by outcome, and has the metrics that the alert rules name', async () => {
  await shop.buy('nope', 0, 1);
  const scrapes = await Promise.all(
    [stack.ticket, stack.order].map((service) => service.get('/metrics')),
  );
  const metrics = scrapes.map(({ body }) => body).join();
  expect(metrics).toMatch(/^railseat_orders_total\{outcome="not-found"\} [1-9]/m);
  expect(metrics).toMatch(
    /^railseat_http_request_seconds_count\{route="POST \/v1\/orders",status="404"\} [1-9]/m,
  );
  expect(metrics).toContain('railseat_dependency_up{dependency="kafka"} 0');
  const rules = readFileSync(join(__dirname, '../../deploy/alerts.yml'), 'utf8');
  const named = [...rules.matchAll(/railseat_(?!relay)\w+/g)].map(([name]) => name);
  expect(named.filter((name) => !metrics.includes(name))).toEqual([]);
});
