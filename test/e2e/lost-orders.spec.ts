import { eventually, openShop, rider, row, type Shop, type TestStack } from '../support';

let stack: TestStack;
let shop: Shop;

beforeAll(async () => {
  shop = await openShop();
  stack = shop.stack;
});

/** Buys the only seat while the order's own commit fails, which leaves a hold without an order. */
async function buyHalfWay(number: string) {
  const runId = await shop.line(number, 2, row('A'));
  const call = { customer: number, key: 'retried', riders: [rider()] };
  await stack.sql(`CREATE TRIGGER railseat_order.failing BEFORE INSERT ON railseat_order.outbox
    FOR EACH ROW SIGNAL SQLSTATE 'HY000' SET MYSQL_ERRNO = 1205`);
  expect((await shop.buy(runId, 0, 1, call)).status).toBe(503);
  await stack.sql('DROP TRIGGER railseat_order.failing');
  expect(await shop.pairs(runId)).toEqual({ '0-1': 0 });
  return { runId, retry: () => shop.buy(runId, 0, 1, call) };
}

const holdsOf = (runId: string) =>
  stack.sql('SELECT id, status FROM railseat_ticket.holds WHERE run_id = ? ORDER BY seq', [runId]);

it('gives a retry the hold that its first try took', async () => {
  const { runId, retry } = await buyHalfWay('O1');
  const { status, body } = await retry();
  expect(status).toBe(201);
  expect(await holdsOf(runId)).toEqual([{ id: body.id, status: 'held' }]);
});

it('releases a hold whose order never came, and gives a later retry a fresh one', async () => {
  // The sweep must get past whole pages of holds that are not its business.
  const longAgo = new Date(stack.now() - 60_000);
  const changes = Array.from({ length: 2000 }, (_, at) => [
    `c${at}`,
    'gone',
    'change',
    'expired',
    2,
    longAgo,
    '{"allocations":[]}',
  ]);
  await stack.sql(
    'INSERT INTO railseat_ticket.holds (id, run_id, kind, status, version, created_at, terms) VALUES ?',
    [changes],
  );
  const { runId, retry } = await buyHalfWay('O2');
  await stack.advanceClock(30_000);
  await eventually(async () => (await shop.pairs(runId))['0-1'] === 1);

  const { body } = await retry();
  expect(await holdsOf(runId)).toMatchObject([
    { status: 'cancelled' },
    { id: body.id, status: 'held' },
  ]);
  expect((await retry()).body).toEqual(body);
  expect(await shop.audit()).toEqual([]);
});
