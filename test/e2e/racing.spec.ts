import { eventually, rider, row, Shop, SHOP_CLOCK, startStack, type TestStack } from '../support';

const CLIENTS = 2000;
const SEATS = 100;

let stack: TestStack;
let shop: Shop;

beforeAll(async () => {
  stack = await startStack({ clock: SHOP_CLOCK, copies: { ticket: 2, order: 2 } });
  shop = new Shop(stack);
  // Each order service prefers another ticket service, so that the two really compete for a run.
  const addresses = stack.env.RAILSEAT_TICKET_RPC!.split(',');
  await stack.part('order-2').stop();
  await stack.part('order-2').start({ RAILSEAT_TICKET_RPC: addresses.toReversed().join(',') });
});

afterAll(async () => expect(await shop.audit()).toEqual([]));

/** Repeats a call for as long as it is told to, as a client should. */
async function persistently(call: () => ReturnType<Shop['buy']>) {
  for (;;) {
    const answer = await call();
    if (!answer.headers['retry-after']) return answer;
  }
}

async function rush(number: string, onAnswer?: (count: number) => unknown) {
  const runId = await shop.line(number, 5, { ...row('ABC DF'), rows: SEATS / 5 });
  let answered = 0;
  const answers = await Promise.all(
    Array.from({ length: CLIENTS }, async (_, client) => {
      // Every stretch covers leg 1-2, so each seat can be won once.
      const call = {
        copy: client % 2,
        customer: `${number}-${client}`,
        key: 'rush',
        riders: [rider()],
      };
      const answer = await persistently(() =>
        shop.buy(runId, (client >> 1) % 2, 2 + (client % 3), call),
      );
      await onAnswer?.(++answered);
      return answer;
    }),
  );
  const winners = answers.filter((answer) => answer.status === 201);
  expect(winners).toHaveLength(SEATS);
  expect(new Set(winners.map(({ body }) => body.tickets[0].seat)).size).toBe(SEATS);
  expect(answers.filter(({ body }) => body.code === 'sold-out')).toHaveLength(CLIENTS - SEATS);
  for (const copy of [0, 1]) {
    await eventually(async () => (await shop.pairs(runId, 'second', copy))['1-2'] === 0);
  }
}

async function holdsSoldBy(copy: number) {
  const { body } = await stack.tickets[copy]!.get('/metrics');
  return Number(/railseat_batch_size_sum\{step="holds"\} (\d+)/.exec(body)?.[1]);
}

it('sells 100 seats to exactly 100 of 2,000 clients, through two copies of each service', async () => {
  await rush('R1');
  expect(await holdsSoldBy(0)).toBeGreaterThanOrEqual(CLIENTS / 2);
  expect(await holdsSoldBy(1)).toBeGreaterThanOrEqual(CLIENTS / 2);
});

it('does so while Redis is emptied again and again', async () => {
  let flushes = 0;
  await rush('R2', (count) => count % 20 === 1 && stack.redis.flushall().then(() => flushes++));
  expect(flushes).toBe(CLIENTS / 20);
});

it('gives one order for one key sent 50 times at once, though it takes the last seat', async () => {
  const runId = await shop.line('R3', 2, row('A'));
  const call = { customer: 'impatient', key: 'same', riders: [rider()] };
  const answers = await Promise.all(
    Array.from({ length: 50 }, (_, index) => shop.buy(runId, 0, 1, { ...call, copy: index % 2 })),
  );
  expect(new Set(answers.map(({ status, body }) => `${status} ${body.id}`)).size).toBe(1);
  expect(answers.filter((answer) => !answer.headers['idempotent-replayed'])).toMatchObject([
    { status: 201 },
  ]);
  expect(await shop.eventsOf(answers[0]!.body)).toEqual(['order.created']);
});

it('gives one order for one key sent at once for many runs', async () => {
  const runIds = await Promise.all(
    [1, 2, 3, 4, 5, 6].map((n) => shop.line(`R4x${n}`, 2, row('A'))),
  );
  const call = { customer: 'muddled', key: 'same' };
  const answers = await Promise.all(
    runIds.map((runId, index) => shop.buy(runId, 0, 1, { ...call, copy: index % 2 })),
  );
  expect(answers.map((answer) => answer.status).sort()).toEqual([201, 422, 422, 422, 422, 422]);
});

it('goes on selling and searching, exactly, with Redis down', async () => {
  await stack.part('redis').kill();
  await rush('R5');
  expect((await stack.ticket.get('/health/ready')).body.status).toBe('degraded');
  await stack.part('redis').start();
  for (const ticket of stack.tickets) {
    await eventually(async () => (await ticket.get('/health/ready')).body.checks.redis === 'up');
  }
});
