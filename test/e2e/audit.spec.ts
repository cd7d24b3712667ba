import { eventually, openShop, row, type Shop, type TestStack } from '../support';

let stack: TestStack;
let shop: Shop;

beforeAll(async () => {
  // No relay and a long trust, so that only the audit mends what these tests break.
  const env = { RAILSEAT_CACHE_TRUST_SECONDS: '3600' };
  shop = await openShop({ env });
  stack = shop.stack;
});

async function soldSeat(number: string) {
  const runId = await shop.line(number, 2, row('A'));
  return { runId, order: await shop.order(runId, 0, 1) };
}

const summaryOf = (differences: any[]) =>
  differences.map(({ kind, subject, repaired }) => `${kind} ${subject} ${repaired}`).sort();

it('finds damage to masks, Redis and orders, exits 1, and repairs it', async () => {
  const [mask, cache, lagging, lost] = await Promise.all(['A1', 'A2', 'A3', 'A4'].map(soldSeat));
  await stack.advanceClock(30_000);
  await eventually(
    async () => (await stack.sql('SELECT * FROM railseat_ticket.hold_review'))[0].through_seq === 4,
  );
  expect((await stack.cli(['audit'])).exitCode).toBe(0);

  await stack.sql('DELETE FROM railseat_ticket.seat_pages WHERE run_id = ?', [mask!.runId]);
  await stack.redis.del(`railseat:{${mask!.runId}}:seats`);
  await stack.redis.hdel(`railseat:{${cache!.runId}}:seats`, '0');
  await stack.sql(
    "UPDATE railseat_ticket.holds SET status = 'cancelled', version = 2 WHERE id = ?",
    [lagging!.order.id],
  );
  await stack.sql('DELETE FROM railseat_order.orders WHERE id = ?', [lost!.order.id]);
  const expected = (repaired: boolean) =>
    summaryOf([
      { kind: 'seat-mask', subject: mask!.runId, repaired },
      { kind: 'cache', subject: cache!.runId, repaired },
      { kind: 'order-differs-from-hold', subject: lagging!.order.id, repaired },
      { kind: 'seat-mask', subject: lagging!.runId, repaired },
      { kind: 'hold-without-order', subject: lost!.order.id, repaired },
    ]);

  const { exitCode, stdout } = await stack.cli(['audit', '--json']);
  expect([exitCode, summaryOf(JSON.parse(stdout).differences)]).toEqual([1, expected(false)]);
  expect(summaryOf(await shop.audit('--repair'))).toEqual(expected(true));
  expect(await shop.audit()).toEqual([]);
  const free = await Promise.all(
    [mask, cache, lagging, lost].map((sold) => shop.pairs(sold!.runId)),
  );
  expect(free.map((pairs) => pairs['0-1'])).toEqual([0, 0, 1, 1]);
});

it('reports a seat with two owners and money that is unaccounted for, and leaves both', async () => {
  const { runId, order } = await soldSeat('A5');
  await shop.pay(order);
  await stack.sql('DELETE FROM railseat_order.payments WHERE order_id = ?', [order.id]);
  await stack.sql('DELETE FROM railseat_ticket.seat_pages WHERE run_id = ?', [runId]);
  await shop.order(runId, 0, 1);

  expect(summaryOf(await shop.audit('--repair'))).toEqual(
    expect.arrayContaining([`double-sale ${runId} false`, `money ${order.id} false`]),
  );
});
