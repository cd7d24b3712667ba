import { INVENTORY_TOPIC } from '@railseat/contracts';
import { eventTopic } from '@railseat/kafka';
import { createConnection } from 'mysql2/promise';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import {
  ADMIN,
  afterFile,
  eventually,
  type HttpClient,
  lineOf,
  rider,
  row,
  Shop,
  SHOP_CLOCK,
  startStack,
  type TestStack,
  TRAVEL_DATE,
} from '../support';
import { startGateway } from '../support/gateway';
import { flood, received } from '../support/received';
import { clusterAt, TopicReader } from '../support/topic-reader';

const SELL_A_SEAT = `INSERT INTO railseat_ticket.seat_pages VALUES (?, 0, 1, RPAD(x'01', 64, x'00'))`;

let stack: TestStack;
let shop: Shop;

beforeAll(async () => {
  // No copy's trust runs out, so whatever is refreshed was refreshed for another reason.
  const env = {
    RAILSEAT_CACHE_TRUST_SECONDS: '600',
    RAILSEAT_MAX_IN_FLIGHT: '100000',
    RAILSEAT_TRUSTED_PROXIES: 'loopback',
    RAILSEAT_RATE_PER_ADDRESS: '20',
    RAILSEAT_RATE_WINDOW_SECONDS: '600',
  };
  stack = await startStack({ clock: SHOP_CLOCK, copies: { ticket: 2 }, env });
  shop = new Shop(stack);
});

const searchOf = (train: string, date = TRAVEL_DATE) =>
  `/v1/availability?from=${train}-0&to=${train}-1&date=${date}`;
const seatsLeft = async (client: HttpClient, train: string) =>
  (await client.get(searchOf(train))).body.trains[0].classes[0].available;
const having = (lines: string[], ...patterns: (string | RegExp)[]) =>
  lines.filter((line) => patterns.every((pattern) => line.match(pattern)));
const times = <T>(length: number, make: (index: number) => T) =>
  Array.from({ length }, (_, index) => make(index));
const metric = async (client: HttpClient, name: string) =>
  Number((await client.get('/metrics')).body.split(`${name} `)[1]?.split('\n')[0] ?? 0);
const seatKeys = (train: string) => stack.redis.keys(`railseat:{${train}-*:seats`);

/** Publishes without searching, so that every run is cold. */
async function publish(train: string, letters = 'AB', stopCount = 2) {
  const definition = lineOf(train, stopCount, [row(letters)]);
  const answer = await stack.ticket.put(`/v1/admin/trains/${train}`, definition, ADMIN);
  expect(answer.status).toBeLessThan(300);
}

describe('the servers', () => {
  it('hear nothing of 100,000 made-up stations, dates and runs', async () => {
    await publish('REAL');
    await stack.sql(`INSERT INTO railseat_ticket.runs (id, train, service_date, leg_count)
      VALUES ('REAL-20290305-${'b'.repeat(16)}', 'REAL', '2029-03-05', 1)`);
    const digest = 'a'.repeat(16);
    const kinds = [
      (n: number) => `/v1/availability?from=nowhere${n}&to=REAL-1&date=${TRAVEL_DATE}`,
      (n: number) => searchOf('REAL', `${2031 + (n % 900)}-0${1 + (n % 7)}-${10 + (n % 17)}`),
      (n: number) => `/v1/runs/X${n}-20300305-${digest}/availability`,
      (n: number) => `/v1/runs/X${n}-20290305-${digest}`,
      (n: number) => `/v1/runs/REAL-20290305-${String(n).padStart(16, '0')}`,
    ];
    // The days on which trains have sold, and a train's runs on one of them, are read once.
    await stack.ticket.get(kinds[4]!(0));
    const paths = times(100_000, (n) => kinds[n % kinds.length]!(n));
    const { mysql, redis } = await received(stack, async () =>
      expect(await flood(stack.ticket.url, paths, 4)).toEqual({ 200: 20_000, 404: 80_000 }),
    );
    expect(having(mysql, /seat_pages|FROM runs/)).toEqual([]);
    expect(having(redis, /:seats/)).toEqual([]);
    expect((await stack.ticket.get('/v1/admin/hot-keys', ADMIN)).body.keys).toEqual([]);
  });

  it('see one load for 10,000 simultaneous searches of a cold route', async () => {
    await publish('COLD');
    const paths = times(10_000, () => searchOf('COLD'));
    const { mysql, redis, seconds } = await received(stack, async () =>
      expect(await flood(stack.ticket.url, paths)).toEqual({ 200: 10_000 }),
    );
    expect(having(mysql, 'seat_pages', 'COLD-')).toHaveLength(1);
    expect(having(redis, /^eval/, 'COLD-')).toHaveLength(1);
    expect(having(redis, /^hgetall/, 'COLD-').length).toBeLessThanOrEqual(1 + 2 * seconds);
  });

  it('see no stampede when Redis is emptied under load', async () => {
    await shop.order(await shop.line('BUSY', 2, row('AB')), 0, 1);
    const paths = times(2000, () => searchOf('BUSY'));
    await flood(stack.ticket.url, paths);
    const { mysql } = await received(stack, async () => {
      await stack.redis.flushall();
      await eventually(async () => {
        expect(await flood(stack.ticket.url, paths)).toEqual({ 200: 2000 });
        return (await seatKeys('BUSY')).length > 0;
      });
    });
    expect(having(mysql, 'seat_pages', 'BUSY-').length).toBeLessThanOrEqual(2);
    expect(await seatsLeft(stack.ticket, 'BUSY')).toBe(1);
  });

  it('get no script and no write for a sold-out stretch, which reopens at once', async () => {
    const runId = await shop.line('FULL', 3, row('A'));
    const first = { customer: 'first', key: 'first', riders: [rider()] };
    const order = await shop.order(runId, 0, 1, first);
    await shop.buy(runId, 0, 2);
    await eventually(async () =>
      Object.values((await stack.relay.get('/backlog')).body).every((count) => count === 0),
    );
    const { mysql, redis } = await received(stack, async () => {
      const answers = await Promise.all(times(100, (n) => shop.buy(runId, 0, 1 + (n % 2))));
      expect(new Set(answers.map(({ body }) => body.code))).toEqual(new Set(['sold-out']));
    });
    expect(having(redis, /^eval/, runId)).toEqual([]);
    expect(having(mysql, /^\s*(INSERT|UPDATE|DELETE)|FOR UPDATE/, runId)).toEqual([]);
    expect(having(mysql, 'seat_pages', runId).length).toBeGreaterThan(0);

    expect((await shop.buy(runId, 0, 1, first)).body.id).toBe(order.id);
    expect((await shop.buy(runId, 1, 2)).status).toBe(201);
    await shop.cancel(order);
    expect((await shop.buy(runId, 0, 1)).status).toBe(201);
  });
});

describe('a kept answer', () => {
  it('is never behind the sales of its own copy, and follows those of another', async () => {
    const runId = await shop.line('HOT', 2, row('ABCDEF'));
    await eventually(() => seatsLeft(stack.tickets[1]!, 'HOT'));
    for (let left = 5; left >= 2; left--) {
      await Promise.all(times(10, (n) => seatsLeft(stack.tickets[n % 2]!, 'HOT')));
      await shop.order(runId, 0, 1);
      const shown = () => Promise.all(stack.tickets.map((copy) => seatsLeft(copy, 'HOT')));
      expect(await shown()).toContain(left);
      await eventually(async () => expect(await shown()).toEqual([left, left]));
    }
  });

  it('has an ETag that holds until the seats change', async () => {
    const runId = await shop.line('TAG', 2, row('AB'));
    for (const path of [searchOf('TAG'), `/v1/runs/${runId}/availability`]) {
      const { headers } = await stack.ticket.get(path);
      expect(headers['cache-control']).toBe('max-age=1');
      const again = () => stack.ticket.get(path, { headers: { 'if-none-match': headers.etag! } });
      for (let n = 0; n < 5; n++) expect(await again()).toMatchObject({ status: 304, body: '' });
      await shop.order(runId, 0, 1);
      await eventually(async () => (await again()).status === 200);
    }
  });

  it('shows a changed train at once, and the change is pushed to the other copy', async () => {
    const pushes = () =>
      metric(stack.tickets[1]!, 'railseat_inventory_pushes_total{subject="timetable"}');
    await publish('GROW');
    await eventually(() => Promise.all(times(10, (n) => seatsLeft(stack.tickets[n % 2]!, 'GROW'))));
    const before = await pushes();
    await publish('GROW', 'ABC');
    expect(await seatsLeft(stack.ticket, 'GROW')).toBe(3);
    await eventually(async () => (await pushes()) > before);
    await eventually(async () => (await seatsLeft(stack.tickets[1]!, 'GROW')) === 3);
  });

  it("is still under its caller's rate limit", async () => {
    await publish('RATE');
    const headers = { 'x-forwarded-for': '203.0.113.7' };
    await eventually(
      async () => (await stack.ticket.get(searchOf('RATE'), { headers })).status === 429,
    );
    expect(await seatsLeft(stack.ticket, 'RATE')).toBe(2);
  });

  it('follows an edit of MySQL by hand', async () => {
    const runId = await shop.line('HAND', 2, row('AB'));
    await stack.sql(SELL_A_SEAT, [runId]);
    await eventually(async () => (await seatsLeft(stack.ticket, 'HAND')) === 1);
    await stack.sql('DELETE FROM railseat_ticket.seat_pages WHERE run_id = ?', [runId]);
    await eventually(async () => (await seatsLeft(stack.ticket, 'HAND')) === 2);
  });
});

describe('inventory events', () => {
  it('tell in order when the legs of a class fill up and open again', async () => {
    const reader = new TopicReader(stack.info.kafkaBrokers, eventTopic(INVENTORY_TOPIC));
    const runId = await shop.line('LEGS', 4, row('AB'), row('A', 'first', '2'));
    await shop.order(runId, 0, 3);
    const middle = await shop.order(runId, 1, 2);
    await shop.order(runId, 2, 3);
    await shop.cancel(middle);
    await shop.order(runId, 0, 2, { riders: ['first'] });
    const events = () =>
      reader.messages
        .filter(({ key }) => key === runId)
        .map(({ headers, value }) => ({ type: headers.ce_type, ...JSON.parse(value!) }));
    const run = { runId, train: 'LEGS', date: TRAVEL_DATE };
    await eventually(() =>
      expect(events()).toEqual([
        { ...run, type: 'railseat.run.sold-out', class: 'second', legs: [1], fullLegs: [1] },
        { ...run, type: 'railseat.run.sold-out', class: 'second', legs: [2], fullLegs: [1, 2] },
        { ...run, type: 'railseat.run.reopened', class: 'second', legs: [1], fullLegs: [2] },
        { ...run, type: 'railseat.run.sold-out', class: 'first', legs: [0, 1], fullLegs: [0, 1] },
      ]),
    );
  });

  it('reach each copy in a group of its own, which stores no offsets', async () => {
    const admin = clusterAt(stack.info.kafkaBrokers).client.admin();
    afterFile(() => admin.disconnect());
    await admin.connect();
    const groupIds = (await admin.listGroups()).groups.map(({ groupId }) => groupId);
    expect(having(groupIds, 'railseat.listener')).toHaveLength(2);
    for (const groupId of having(groupIds, 'railseat.listener')) {
      expect(await admin.fetchOffsets({ groupId })).toEqual([]);
    }
    for (const copy of stack.tickets) {
      await eventually(
        async () => (await metric(copy, 'railseat_inventory_pushes_total{subject="run"}')) > 0,
      );
    }
  });
});

describe('the gateway', () => {
  let gateway: HttpClient;
  beforeAll(async () => {
    gateway = await startGateway(stack);
  });

  it('absorbs repeated searches, and keeps nothing that was asked with a token', async () => {
    const runId = await shop.line('GATE', 2, row('AB'));
    await eventually(
      async () => (await gateway.get(searchOf('GATE'))).headers['x-cache'] === 'HIT',
    );
    const path = `/v1/runs/${runId}/availability`;
    for (let n = 0; n < 3; n++) {
      expect((await gateway.get(path, { customer: 'ann' })).headers['x-cache']).toBe('BYPASS');
    }
    expect((await gateway.get(path)).headers['x-cache']).toBe('MISS');

    const body = { runId, fromStop: 0, toStop: 1, passengers: [rider()] };
    const order = await gateway.post('/v1/orders', body, { customer: 'ann', key: 'gate' });
    expect((await gateway.get(`/v1/orders/${order.body.id}`, { customer: 'ann' })).status).toBe(
      200,
    );
    expect((await gateway.get(`/v1/orders/${order.body.id}`)).status).toBe(401);
    await eventually(async () => (await seatsLeft(gateway, 'GATE')) === 1);
  });

  it('leads to every route of both services, and to no metrics', async () => {
    const pathsOf = async (service: string) => {
      const { body } = await gateway.get(`/${service}/openapi.json`);
      expect(body.info.title).toBe(`railseat ${service}`);
      expect((await gateway.get(`/${service}/metrics`)).status).toBe(404);
      return body.paths as Record<string, object>;
    };
    const [ticket, order] = [await pathsOf('ticket'), await pathsOf('order')];
    const lost: string[] = [];
    for (const [path, methods] of Object.entries({ ...ticket, ...order })) {
      const method = Object.keys(methods)[0]!.toUpperCase();
      const { body } = await gateway.call(method, path.replace(/[{}]/g, ''));
      if (String(body.detail).startsWith(`Cannot ${method}`)) lost.push(path);
    }
    expect(lost).toEqual([]);
    expect((await gateway.get('/v1/nothing')).body.detail).toMatch(/^Cannot GET/);
    expect((await gateway.get('/metrics')).status).toBe(404);
  });

  it("replaces a client's X-Forwarded-For, and streams an import both ways", async () => {
    let finish = () => undefined as unknown;
    const upstream = createServer((request, response) => {
      if (request.method === 'GET') return response.end(request.headers['x-forwarded-for']);
      finish = () => response.end();
      let bytes = 0;
      request.on('data', (chunk: Buffer) => (bytes += chunk.length));
      return request.on('end', () => response.write(`${bytes}`));
    });
    await new Promise<void>((resolve) => upstream.listen(0, '127.0.0.1', resolve));
    afterFile(() => upstream.close().closeAllConnections());
    const { port } = upstream.address() as AddressInfo;
    const front = await startGateway(stack, `http://127.0.0.1:${port}`);

    const headers = { 'x-forwarded-for': '203.0.113.9' };
    expect((await front.get('/v1/stations', { headers })).body).toBe('127.0.0.1');
    for (const path of ['/v1/admin/imports', '/ticket/v1/admin/imports']) {
      const answer = await fetch(front.url + path, { method: 'POST', body: 'x'.repeat(3e6) });
      const { value } = await answer.body!.getReader().read();
      expect(Buffer.from(value).toString()).toBe('3000000');
      finish();
    }
  });
});

describe('warming', () => {
  const PINS = '/v1/admin/hot-keys/pins';
  const hotKeys = async (copy = stack.ticket) =>
    (await copy.get('/v1/admin/hot-keys', ADMIN)).body.keys;

  it('finds a hot key in the traffic', async () => {
    await publish('RUSH');
    await Promise.all(times(20, () => seatsLeft(stack.ticket, 'RUSH')));
    const key = (await hotKeys()).find(({ from }: any) => from === 'RUSH-0');
    expect(key).toMatchObject({ to: 'RUSH-1', date: TRAVEL_DATE, pinned: false, warmRuns: 1 });
    expect(key.searchesPerSecond).toBeGreaterThan(0);
  });

  it('keeps a pinned route warm on every copy, with no search', async () => {
    await publish('PIN');
    const route = { from: 'PIN-0', to: 'PIN-1' };
    expect((await stack.ticket.put(PINS, route, { customer: 'ann' })).status).toBe(403);
    expect((await stack.ticket.put(PINS, { ...route, to: 'nowhere' }, ADMIN)).status).toBe(404);
    expect((await stack.ticket.put(PINS, { ...route, date: 'soon' }, ADMIN)).status).toBe(422);
    expect((await stack.ticket.put(PINS, route, ADMIN)).status).toBe(200);
    // Today's run has left.
    const pin = { ...route, pinned: true, searchesPerSecond: 0, warmRuns: 14 };
    await eventually(async () => expect(await hotKeys(stack.tickets[1])).toContainEqual(pin));
    await eventually(async () => (await seatKeys('PIN')).length === 14);
    await stack.tickets[1]!.delete(PINS, { ...ADMIN, query: route });
    expect(await hotKeys()).not.toContainEqual(pin);
  });

  it('loads the runs on sale by `railseat warm`, under keys that expire', async () => {
    await publish('WARM');
    expect((await stack.cli(['warm', TRAVEL_DATE])).exitCode).toBe(0);
    expect(await seatKeys('WARM')).toHaveLength(1);
    const { stdout } = await stack.cli(['warm', '--json']);
    expect(await seatKeys('WARM')).toHaveLength(14);
    expect(JSON.parse(stdout).runs).toBeGreaterThan(14);
    for (const key of await stack.redis.keys('*')) expect(await stack.redis.pttl(key)).not.toBe(-1);
  });

  it('serves a restarted copy from Redis alone', async () => {
    await stack.part('ticket').stop();
    const paths = times(2000, () => searchOf('WARM'));
    const { mysql } = await received(stack, async () => {
      await stack.part('ticket').start();
      expect(await flood(stack.ticket.url, paths)).toEqual({ 200: 2000 });
    });
    expect(having(mysql, 'seat_pages', 'WARM-')).toEqual([]);
  });

  it('loads a run just before its release', async () => {
    await publish('SOON');
    const releaseMs = Date.parse('2030-03-02T00:00:00+08:00');
    let leadMs = 4000;
    // A start that takes longer than the lead misses the release, and is given more time.
    await eventually(async () => {
      await stack.part('ticket').stop();
      const offsetMs = releaseMs - (leadMs *= 2) - Date.now();
      await stack
        .part('ticket')
        .start({ RAILSEAT_CLOCK_OFFSET_MS: String(offsetMs), RAILSEAT_CACHE_TRUST_SECONDS: '1' });
      return Date.now() + offsetMs < releaseMs - 1500;
    }, 90_000);
    await eventually(async () =>
      expect(await seatKeys('SOON')).toEqual([expect.stringContaining('SOON-20300316')]),
    );
  });
});

describe('with a trust time of one second', () => {
  it('search follows a MySQL that changed with no event', async () => {
    const runId = await shop.line('BACK', 2, row('AB'));
    const connection = await createConnection(stack.info.mysqlUrl);
    await connection.query('SET sql_log_bin = 0');
    await connection.query(SELL_A_SEAT, [runId]);
    await eventually(async () => (await seatsLeft(stack.ticket, 'BACK')) === 1);
    await connection.query('DELETE FROM railseat_ticket.seat_pages WHERE run_id = ?', [runId]);
    await connection.end();
    await eventually(async () => (await seatsLeft(stack.ticket, 'BACK')) === 2);
  });

  it('a search over very many runs asks MySQL once for each, and Redis for only some', async () => {
    const { calendar, stops, coaches, tariff, ...train } = lineOf('WIDE', 2, [row('AB')]);
    const variants = [{ calendar, stops, coaches, tariff }];
    const trains = times(2000, (n) => ({ ...train, number: `WIDE${n}`, variants }));
    const document = Buffer.from(JSON.stringify({ stations: [], consists: [], trains }));
    const options = { ...ADMIN, query: { filename: 'wide.json' } };
    expect((await stack.ticket.post('/v1/admin/imports', document, options)).status).toBe(200);
    const { mysql, redis } = await received(stack, async () =>
      expect(await shop.search('WIDE-0', 'WIDE-1')).toHaveLength(2000),
    );
    expect(
      having(mysql, 'seat_pages')
        .join()
        .match(/WIDE\d+-/g),
    ).toHaveLength(2000);
    expect(having(mysql, 'seat_pages', 'WIDE').length).toBeLessThanOrEqual(4);
    expect(having(redis, /^hgetall/, 'WIDE').length).toBeLessThanOrEqual(400);
  });
});
