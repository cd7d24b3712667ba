import { randomUUID } from 'node:crypto';
import { parse } from 'papaparse';
import { ADMIN, row, SHOP_CLOCK, TRAVEL_DATE } from '../../support';
import { admin, codeOf, on, shop, stack } from './fixture';

it('records who did what, takes a key once, and names the field that is wrong', async () => {
  const runId = await shop.line('L1', 3, row('AB'));
  const first = await shop.act(
    'stop-sale',
    { runId, reason: 'works' },
    { key: 'once', customer: 'ana' },
  );
  await shop.act('resume-sale', { train: 'L1', fromDate: TRAVEL_DATE }, { customer: 'bo' });
  expect(
    await shop.act('stop-sale', { runId, reason: 'works' }, { key: 'once', customer: 'ana' }),
  ).toEqual(first);
  expect((await shop.act('cancel', { runId }, { key: 'once', customer: 'ana' })).code).toBe(
    'idempotency-key-reused',
  );

  const quota = {
    runId,
    name: 'q',
    class: 'second',
    seats: 1,
    minLegs: 2,
    untilMinutesBeforeDeparture: 60,
  };
  const refusals = await Promise.all([
    shop.act('cancel', {}),
    shop.act('cancel', { runId }, { query: { dryRun: 'yes' } }),
    shop.act('cancel', { train: 'L1', fromDate: TRAVEL_DATE, toDate: '2032-01-01' }),
    shop.act('block', { runId, coach: '2' }),
    shop.act('block', { runId, coach: '1', seats: ['1A', '9Z'] }),
    shop.act('block', { runId, coach: '1', fromStop: 1, toStop: 1 }),
    shop.act('stop-sale', { runId, station: 'elsewhere' }),
    shop.act('swap', { runId, consist: 'none' }),
    shop.act('set-quota', { ...quota, seats: 3 }),
    shop.act('set-quota', { ...quota, until: SHOP_CLOCK }),
  ]);
  expect(refusals.map(({ errors }) => errors[0].pointer.slice(1))).toEqual(
    'runId dryRun toDate coach seats/1 toStop station consist seats until'.split(' '),
  );
  expect((await shop.act('cancel', { train: 'L1', fromDate: '2030-02-01' })).code).toBe('too-late');
  expect((await shop.act('cancel', { runId }, { scopes: [] })).code).toBe('forbidden');
  expect(await codeOf(runId, 0, 1)).toBe('sold');

  const page = await admin('actions', { runId, limit: 1 });
  const rest = await admin('actions', { train: 'L1', cursor: page.nextCursor });
  expect([...page.actions, ...rest.actions]).toMatchObject([
    { kind: 'resume-sale', by: 'bo', changed: true },
    {
      kind: 'stop-sale',
      by: 'ana',
      id: first.id,
      request: { reason: 'works' },
      at: expect.stringMatching(/^2030-03-01T04/),
    },
  ]);
});

it('lists passengers by run and stop, and finds orders by id or document', async () => {
  const runId = await shop.line('M1', 4, row('ABC'));
  const documentId = `E ${randomUUID()}`;
  const traveller = (name: string, seat: string, fields = {}) => ({
    riders: [{ ...on('1', seat).riders[0], name, ...fields }],
  });
  const refunded = await shop.paidOrder(runId, 0, 3, traveller('张三', '1A', { documentId }));
  await shop.refund(refunded);
  const again = await shop.paidOrder(runId, 0, 1, traveller('张三', '1A', { documentId }));
  await shop.order(runId, 1, 2, traveller(' =SUM(A1), "x"', '1B'));
  await shop.order(runId, 2, 3, traveller('Late', '1A'));

  const manifest = async (query: Record<string, any>) =>
    (await stack.order.get(`/v1/admin/runs/${runId}/manifest`, { ...ADMIN, query })).body;
  expect((await manifest({})).tickets).toMatchObject([
    {
      ticketId: again.tickets[0].id,
      name: '张三',
      status: 'issued',
      from: 'M1-0',
      documentId: expect.stringMatching(/^\*+.{4}$/),
    },
    { name: 'Late', status: 'held' },
    { seat: '1B' },
  ]);
  expect(
    parse(await manifest({ stop: 1, format: 'csv' }), { header: true, skipEmptyLines: true }).data,
  ).toMatchObject([
    { name: '张三', atStop: 'alights' },
    { name: `' =SUM(A1), "x"`, atStop: 'boards' },
  ]);
  expect((await manifest({ stop: 4 })).errors).toMatchObject([{ pointer: '/stop' }]);

  const lookUp = async (fields: object) =>
    (
      await stack.order.post(
        '/v1/admin/orders/look-up',
        { documentId: documentId.toLowerCase(), ...fields },
        ADMIN,
      )
    ).body;
  const page = await lookUp({ limit: 1 });
  expect([...page.orders, ...(await lookUp({ cursor: page.nextCursor })).orders]).toMatchObject([
    { id: again.id },
    { id: refunded.id, status: 'refunded', customerId: shop.ownerOf(refunded).customer },
  ]);
  expect((await stack.order.get(`/v1/admin/orders/${again.id}`, ADMIN)).body).toMatchObject(again);
  expect((await stack.order.get(`/v1/admin/orders/${again.id}`, shop.ownerOf(again))).status).toBe(
    403,
  );

  const run = (...args: string[]) => stack.cli(['operator', ...args]);
  const [refused, csv, found, load] = await Promise.all([
    run(
      'block',
      'M1',
      TRAVEL_DATE,
      '2030-03-06',
      '--coach',
      '1',
      '--seats',
      '1A,1C',
      '--to-stop',
      '1',
    ),
    run('manifest', 'M1', TRAVEL_DATE, '--stop', '3'),
    run('look-up', documentId),
    run('load', runId),
  ]);
  expect(refused).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining(`kept: issued ticket ${again.tickets[0].id}`),
  });
  expect(csv.stdout).toMatch(/^\ufeff"coach".*\r\n.*"Late"[^\n]*$/);
  expect(found.stdout).toContain(`${refunded.id}  refunded`);
  expect(load.stdout).toContain('1 sold, 0 held, 0 blocked, 2 free of 3');
  expect((await run('stop-sale', runId, '--stop', '1')).stdout).toBe(`M1 ${TRAVEL_DATE}: changed`);
});
