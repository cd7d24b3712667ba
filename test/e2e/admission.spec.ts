import { createConnection } from 'mysql2/promise';
import {
  ADMIN,
  type Answer,
  type CallOptions,
  eventually,
  openShop,
  PAYMENTS,
  row,
  type Shop,
  type TestStack,
} from '../support';

const PER_CUSTOMER = 40;
const PER_ADDRESS = 60;
const IN_FLIGHT = 2;
const BURST = 5;

let stack: TestStack;
let shop: Shop;

beforeAll(async () => {
  shop = await openShop({
    copies: { order: 2 },
    env: {
      RAILSEAT_RATE_PER_CUSTOMER: String(PER_CUSTOMER),
      RAILSEAT_RATE_PER_ADDRESS: String(PER_ADDRESS),
      RAILSEAT_RATE_WINDOW_SECONDS: '3600',
      RAILSEAT_TRUSTED_PROXIES: 'loopback',
      RAILSEAT_MAX_IN_FLIGHT: String(IN_FLIGHT),
      RAILSEAT_MAX_BURST: String(BURST),
    },
  });
  stack = shop.stack;
});

const from = (address: string, headers = {}) => ({
  headers: { 'x-forwarded-for': address, ...headers },
});
const list = (options: CallOptions, copy = 0) => stack.orders[copy]!.get('/v1/orders', options);

/** How many calls pass before the first 429, up to `most`. */
async function passing(call: (n: number) => Promise<Answer>, most = 2 * PER_ADDRESS) {
  for (let n = 0; n < most; n++) if ((await call(n)).status === 429) return n;
  return most;
}

test('a customer is limited, across copies, and told how long to wait', async () => {
  expect(await passing(() => list({ customer: 'eager' }))).toBe(PER_CUSTOMER);
  const { headers, body } = await list({ customer: 'eager' });
  expect(body).toMatchObject({ status: 429, code: 'rate-limited' });
  expect(Number(headers['retry-after'])).toBeGreaterThan(3000);
  expect((await list({ customer: 'calm' })).status).toBe(200);

  const key = 'railseat:rate:customer:eager';
  await eventually(async () => Number(await stack.redis.get(key)) === PER_CUSTOMER);
  expect(await passing(() => list({ customer: 'eager' }, 1))).toBeLessThan(PER_CUSTOMER);
  expect(await stack.redis.exists('railseat:rate:customer:calm')).toBe(0);
});

test('an address is limited whoever calls from it, and loopback is exempt', async () => {
  const search = (options = {}) => stack.ticket.get('/v1/stations', options);
  expect(await passing((n) => search(from(`2001:db8::${n}`)))).toBe(PER_ADDRESS);
  expect(await passing(() => search())).toBe(2 * PER_ADDRESS);
  expect(await passing((n) => list({ customer: `c${n}`, ...from('192.0.2.1') }))).toBe(PER_ADDRESS);
  expect(await passing(() => list({ token: 'forged', ...from('192.0.2.2') }))).toBe(PER_ADDRESS);
  expect((await stack.order.get('/health/ready', from('192.0.2.1'))).status).toBe(200);
});

test("partners have no limit, and each of an agency's customers has their own", async () => {
  for (const partner of [ADMIN, PAYMENTS]) {
    expect(await passing(() => list({ ...partner, ...from('192.0.2.3') }))).toBe(2 * PER_ADDRESS);
  }
  const forClient = (client: string) =>
    list({ scopes: ['agency'], ...from('192.0.2.3', { 'on-behalf-of': client }) });
  expect(await passing((n) => forClient(`client-${n}`))).toBe(2 * PER_ADDRESS);
  expect(await passing(() => forClient('eager'))).toBe(PER_CUSTOMER);
});

test('overload is refused before the token is read, and payments and cancellations go on', async () => {
  const runId = await shop.line('S1', 3, row('ABCDEFGHJK'));
  const [toPay, toCancel] = [await shop.order(runId, 0, 1), await shop.order(runId, 0, 1)];
  const blocker = await createConnection(stack.info.mysqlUrl);
  await blocker.query('LOCK TABLES railseat_order.orders WRITE');

  const orders = Array.from({ length: IN_FLIGHT + BURST + 1 }, () => shop.buy(runId, 1, 2));
  const shed = await Promise.race(orders);
  const forged = await list({ token: 'forged' });
  const urgent = [shop.pay(toPay), shop.cancel(toCancel)];
  const live = await stack.order.get('/health/live');
  await blocker.end();

  expect(shed).toMatchObject({ status: 503, headers: { 'retry-after': '1' } });
  expect([forged.status, live.status]).toEqual([503, 200]);
  expect((await Promise.all(urgent)).map(({ body }) => body.status)).toEqual(['paid', 'cancelled']);
  const sold = (await Promise.all(orders)).filter(({ status }) => status === 201);
  expect(sold).toHaveLength(IN_FLIGHT + BURST);
});

test('without Redis each copy still limits', async () => {
  await stack.part('redis').kill();
  expect(await passing(() => list({ customer: 'alone' }))).toBe(PER_CUSTOMER);
});
