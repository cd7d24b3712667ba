import { ADMIN, eventually, lineOf, row } from '../../support';
import { codeOf, extended, inventoryEvents, pairsAre, shop, stack } from './fixture';

describe('stops of sale', () => {
  it('close a stop or a run at once on every copy, and serve the waitlist on resuming', async () => {
    const runId = await shop.line('S1', 4, row('A'));
    await shop.act('stop-sale', { runId, station: 'S1-1' });
    expect([await codeOf(runId, 0, 1), await codeOf(runId, 1, 2)]).toEqual([
      'not-on-sale',
      'not-on-sale',
    ]);
    await pairsAre(runId, { '0-1': 0, '1-3': 0, '0-2': 1 });
    const order = await shop.order(runId, 0, 2);
    const entry = (await shop.wait(runId, 0, 2)).body;

    for (const copy of [0, 1]) {
      await shop.act('resume-sale', { runId });
      await shop.cancel(await shop.order(runId, 2, 3));
      await shop.act('stop-sale', { runId }, { copy });
      expect(await codeOf(runId, 2, 3)).toBe('not-on-sale');
    }
    await shop.cancel(order);
    expect((await shop.entry(entry)).status).toBe('waiting');
    await shop.act('resume-sale', { runId });
    expect((await shop.entry(entry)).status).toBe('fulfilled');
    expect(await codeOf(runId, 0, 1)).toBe('not-on-sale');
  });

  it('outlast a train that is removed and comes back with other stops', async () => {
    const runId = await shop.line('S2', 3, row('A'));
    await shop.act('stop-sale', { runId, stop: 2 });
    expect((await stack.ticket.delete('/v1/admin/trains/S2', ADMIN)).status).toBe(200);
    expect([await shop.search('S2-0', 'S2-1'), await codeOf(runId, 0, 1)]).toEqual([
      [],
      'not-on-sale',
    ]);
    expect(await extended('S2', 3, row('A'))).toBe(runId);
    expect(await shop.search('S2-0', 'S2-2')).toMatchObject([
      { runId, onSale: false, classes: [{ available: 0 }] },
    ]);
    expect(await codeOf(runId, 0, 1)).toBe('sold');
  });
});

it('cancels a run with full refunds, ends its waitlist and its changes, and keeps it cancelled', async () => {
  const [runId, other] = [await shop.line('C1', 3, row('AB')), await shop.line('C2', 4, row('A'))];
  const [paid, unpaid] = [await shop.paidOrder(runId, 0, 2), await shop.order(runId, 0, 2)];
  expect((await shop.change(paid, { runId: other, fromStop: 0, toStop: 3 })).body.status).toBe(
    'pending',
  );
  const lone = (await shop.wait(runId, 0, 2)).body;
  const flexible = (await shop.wait(runId, 0, 2, { fields: { alternatives: [{ runId: other }] } }))
    .body;

  expect((await shop.act('cancel', { runId, reason: 'typhoon' })).runs).toMatchObject([
    { unseated: 2 },
  ]);
  await eventually(async () =>
    expect([await shop.reload(paid), await shop.reload(unpaid)]).toMatchObject([
      { status: 'refunded', refunds: [{ amount: paid.total }], changes: [{ status: 'cancelled' }] },
      { status: 'cancelled' },
    ]),
  );
  expect(await shop.eventsOf(unpaid)).toEqual([
    'order.created',
    'order.disrupted',
    'order.cancelled',
  ]);
  expect([await shop.entry(lone), await shop.entry(flexible)]).toMatchObject([
    { status: 'failed' },
    { status: 'fulfilled' },
  ]);

  await stack.ticket.put('/v1/admin/trains/C1', lineOf('C1', 4, [row('AB')]), ADMIN);
  expect([await shop.search('C1-0', 'C1-1'), await codeOf(runId, 0, 1)]).toEqual([
    [],
    'not-on-sale',
  ]);
  expect((await shop.act('resume-sale', { runId })).code).toBe('run-cancelled');
  expect((await shop.act('cancel', { runId })).runs).toMatchObject([{ changed: false }]);
  expect(
    (await inventoryEvents(runId)).filter((type: string) => type === 'run.cancelled'),
  ).toHaveLength(1);
});
