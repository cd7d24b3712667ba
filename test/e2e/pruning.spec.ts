import {
  ADMIN,
  eventually,
  lineOf,
  openShop,
  rider,
  row,
  type Shop,
  type TestStack,
} from '../support';

const DAY_MS = 86_400_000;
const MANY = 1200;

let stack: TestStack;
let shop: Shop;
let old: string, recent: string, unfinished: string;
let paid: any, refunded: any, cancelled: any, entry: any, laterEntry: any, fulfilled: any;

const calls = Object.fromEntries(
  ['paid', 'cancelled', 'entry', 'fulfilled'].map((key) => [
    key,
    { customer: key, key, riders: [rider()] },
  ]),
);
const count = async (from: string, ...values: unknown[]) =>
  (await stack.sql(`SELECT COUNT(*) AS n FROM railseat_${from}`, values))[0].n;
const pagesOf = (runId: string) => count('ticket.seat_pages WHERE run_id = ?', runId);

/** A pass by every rule of the service, which the pruner begins at its start. */
const passesEnd = (service: string) =>
  eventually(async () => {
    const unfinishedBy = new Date(stack.now() + 3_600_000);
    const from = `${service}.pruning WHERE position <> '' OR (rule <> 'outbox' AND due_at < ?)`;
    return (await count(from, unfinishedBy)) === 0;
  });

beforeAll(async () => {
  shop = await openShop({ env: { RAILSEAT_RETENTION_DAYS: '45' } });
  stack = shop.stack;
  [old, unfinished] = [await shop.line('P1', 2, row('A')), await shop.line('P2', 2, row('A'))];
  recent = await shop.publish('P3', lineOf('P3', 2, [row('A')]), '2030-03-12');

  cancelled = await shop.order(old, 0, 1, calls.cancelled);
  await shop.cancel(cancelled);
  refunded = await shop.paidOrder(old, 0, 1);
  await shop.refund(refunded, {}, { key: 'refund' });
  paid = await shop.paidOrder(old, 0, 1, calls.paid);
  await shop.paidOrder(recent, 0, 1);
  entry = (await shop.wait(old, 0, 1, calls.entry)).body;
  await stack.order.delete(`/v1/waitlist/${entry.id}`, shop.ownerOf(entry));
  laterEntry = (await shop.wait(old, 0, 1, { fields: { alternatives: [{ runId: recent }] } })).body;
  await stack.order.delete(`/v1/waitlist/${laterEntry.id}`, shop.ownerOf(laterEntry));

  const full = await shop.line('P4', 2, row('A'));
  const inTheWay = await shop.order(full, 0, 1);
  fulfilled = (await shop.wait(full, 0, 1, calls.fulfilled)).body;
  await shop.cancel(inTheWay);
  await shop.entry(fulfilled);
  await shop.cancel(fulfilled);

  // A notice whose order is missing is never handled.
  const lost = await shop.order(unfinished, 0, 1);
  await shop.cancel(lost);
  await stack.sql('DELETE FROM railseat_order.orders WHERE id = ?', [lost.id]);
  await stack.sql('INSERT INTO railseat_ticket.hold_notices (hold_id) VALUES (?)', [lost.id]);

  // More than a step takes: ended holds, and verdicts of which every other one is young.
  const numbers = Array.from({ length: MANY }, (_, n) => n);
  const [hold] = await stack.sql('SELECT * FROM railseat_ticket.holds WHERE id = ?', [
    cancelled.id,
  ]);
  await stack.sql('INSERT INTO railseat_ticket.holds (??) VALUES ?', [
    Object.keys(hold),
    numbers.map((n) => Object.values({ ...hold, seq: null, id: `copy-${n}` })),
  ]);
  await stack.sql('INSERT INTO railseat_order.verdicts (id, contents, decided_at) VALUES ?', [
    numbers.map((n) => [`v${n}`, '{}', new Date(stack.now() + (n % 2) * 10 * DAY_MS)]),
  ]);
  // A host with a wrong clock has dated more events than a step takes.
  const event = (key: string, days: number) => {
    return [key, 't', key, key, '{}', new Date(stack.now() + days * DAY_MS)];
  };
  await stack.sql(
    'INSERT INTO railseat_order.outbox (event_id, topic, event_key, type, payload, created_at) VALUES ?',
    [[...numbers.map((n) => event(`ahead-${n}`, 365)), event('old', 0), event('young', 45)]],
  );

  await stack.advanceClock(51 * DAY_MS);
  await passesEnd('ticket');
  // Its pass over the parties follows that of `ticket` over the entries.
  await stack.part('order').stop();
  await stack.sql("UPDATE railseat_order.pruning SET due_at = '2000-01-01'");
  await stack.part('order').start();
  await passesEnd('order');
});

it('deletes what is past its retention, and keeps what is recent or unfinished', async () => {
  expect(await Promise.all([old, recent, unfinished].map(pagesOf))).toEqual([0, 1, 1]);
  expect(
    await stack.sql('SELECT id FROM railseat_ticket.holds WHERE run_id = ? ORDER BY seq', [old]),
  ).toEqual([{ id: refunded.id }, { id: paid.id }]);
  expect(await count('ticket.holds WHERE run_id = ?', unfinished)).toBe(1);
  expect(await count("ticket.holders WHERE hold_ids <> ''")).toBe(2);
  expect(await count('order.verdicts')).toBe(MANY / 2);
  expect(await count('order.verdicts WHERE SUBSTRING(id, 2) % 2 = 0')).toBe(0);
  expect(await shop.eventsOf(paid)).toEqual([]);
  expect(await shop.eventsOf({ id: 'young' })).toEqual(['young']);
  expect([await count('order.orders'), await count('order.payments')]).toEqual([6, 3]);
  expect(await shop.audit()).toEqual([]);
});

it('prunes the events behind those that are dated in the future', async () => {
  expect(await shop.eventsOf({ id: 'old' })).toEqual([]);
  expect(await count("order.outbox WHERE event_id LIKE 'ahead-%'")).toBe(MANY);
});

it('keeps an entry, and its party, until its last run is long over', async () => {
  expect(await shop.entry(laterEntry)).toMatchObject({ status: 'withdrawn' });
  expect(await shop.entry(entry)).toMatchObject({ code: 'not-found' });
  expect(await stack.sql('SELECT entry_id AS id FROM railseat_order.waiting_parties')).toEqual([
    { id: laterEntry.id },
  ]);
});

it('keeps the key of a fulfilled entry used up, since its order has the same id', async () => {
  expect(await shop.entry(fulfilled)).toMatchObject({ status: 'fulfilled' });
  expect((await shop.wait(recent, 0, 1, calls.fulfilled)).body.code).toBe('idempotency-key-reused');
});

it('answers late calls about a pruned run as before, and sells nothing', async () => {
  expect((await shop.buy(old, 0, 1, calls.paid)).body).toMatchObject({
    id: paid.id,
    status: 'paid',
  });
  expect((await shop.buy(old, 0, 1, calls.cancelled)).body.status).toBe('cancelled');
  expect((await shop.refund(refunded, {}, { key: 'refund' })).headers).toMatchObject({
    'idempotent-replayed': 'true',
  });
  const refusals = [
    await shop.buy(old, 0, 1),
    await shop.wait(old, 0, 1, calls.entry),
    await stack.ticket.get(`/v1/runs/${old}/availability`),
    await shop.refund(paid),
    await shop.pay(cancelled),
    { body: await shop.act('cancel', { runId: old, reason: 'Snow' }) },
  ];
  expect(refusals.map(({ body }) => body.code)).toEqual([
    ...['not-on-sale', 'not-on-sale', 'not-on-sale'],
    ...['too-late', 'order-closed', 'too-late'],
  ]);
  expect((await shop.reload(cancelled)).refunds).toHaveLength(1);
  const manifest = await stack.order.get(`/v1/admin/runs/${old}/manifest`, ADMIN);
  expect(manifest.body.tickets).toMatchObject([{ orderId: paid.id }]);
  expect(await pagesOf(old)).toBe(0);
});

it('puts the masks back before it sells, if the clock is set back', async () => {
  await stack.part('ticket').stop();
  await stack.part('ticket').start({ RAILSEAT_CLOCK_OFFSET_MS: `${stack.info.clockOffsetMs}` });
  expect(await shop.pairs(old)).toEqual({ '0-1': 0 });
  expect((await shop.buy(old, 0, 1)).body.code).toBe('sold-out');
});

describe('a run that a copy with a wrong clock has pruned', () => {
  beforeEach(async () => {
    await stack.sql('UPDATE railseat_ticket.runs SET is_pruned = 1 WHERE id = ?', [old]);
    await stack.sql('DELETE FROM railseat_ticket.seat_pages WHERE run_id = ?', [old]);
    await stack.redis.flushall();
  });

  it('sells no paid seat', async () => {
    expect((await shop.buy(old, 0, 1)).body.code).toBe('sold-out');
    expect(await count('ticket.runs WHERE id = ? AND is_pruned', old)).toBe(0);
  });

  it('sells no paid seat after an action that was refused', async () => {
    const refusal = await shop.act('block', { runId: old, coach: '1', reason: 'Broken' });
    expect(refusal.code).toBe('seats-sold');
    expect((await shop.buy(old, 0, 1)).body.code).toBe('sold-out');
  });
});
