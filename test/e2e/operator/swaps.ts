import { eventually, row } from '../../support';
import { admin, consist, extended, inventoryEvents, on, seatsOf, shop, stack } from './fixture';

describe('swaps', () => {
  it('keep the seats that exist, move parties together, and outlast a new timetable', async () => {
    const coaches = [row('AB'), row('ABC', 'second', '2'), row('A', 'first', '3')];
    const runId = await shop.line('W1', 3, ...coaches);
    const stays = await shop.paidOrder(runId, 0, 2, on('1', '1B'));
    const party = await shop.paidOrder(runId, 0, 2, on('2', '1A', '1B', '1C'));
    const entry = (await shop.wait(runId, 0, 2, { riders: ['second', 'second'] })).body;
    const name = await consist('wide', row('ABC', 'second', '7'), row('ABC'));

    expect(
      (await shop.act('swap', { runId, consist: name, reason: 'a fault' })).runs,
    ).toMatchObject([{ seats: 6, moved: 3, unseated: 0 }]);
    await eventually(async () =>
      expect(seatsOf(await shop.reload(party))).toEqual(['7/1A', '7/1B', '7/1C']),
    );
    expect(await shop.eventsOf(party)).toEqual(['order.created', 'order.paid', 'order.disrupted']);
    expect(await shop.eventsOf(stays)).toEqual(['order.created', 'order.paid']);
    expect((await shop.entry(entry)).status).toBe('fulfilled');
    expect(await inventoryEvents(runId)).toContain('run.changed');

    expect(await extended('W1', 3, ...coaches)).toBe(runId);
    expect((await stack.ticket.get(`/v1/runs/${runId}`)).body.classes).toEqual([
      { class: 'second', seats: 6 },
    ]);
    await shop.refund(stays);
    expect(await shop.order(runId, 0, 2)).toMatchObject({
      total: stays.total,
      tickets: [{ coach: '1', seat: '1B' }],
    });
    expect((await shop.act('swap', { runId, consist: name })).runs).toMatchObject([
      { changed: false },
    ]);
  });

  it('list those who no longer fit, and refund them only when told to', async () => {
    const runId = await shop.line('W2', 2, row('ABC'));
    const unpaid = await shop.order(runId, 0, 1);
    const [first, second] = [await shop.paidOrder(runId, 0, 1), await shop.paidOrder(runId, 0, 1)];
    const swap = { runId, consist: await consist('single', row('A', 'second', '9')) };
    const runs = [
      {
        tickets: [
          { orderId: first.id, fate: 'moved' },
          { orderId: second.id, fate: 'unseated' },
          { orderId: unpaid.id, fate: 'unseated' },
        ],
      },
    ];
    expect(await shop.act('swap', swap, { query: { dryRun: true } })).toMatchObject({ runs });
    expect(await shop.act('swap', swap)).toMatchObject({ code: 'unseats-passengers', runs });
    expect((await admin(`runs/${runId}/load`)).legs[0].classes).toMatchObject([
      { sold: 2, held: 1 },
    ]);

    expect(await shop.act('swap', { ...swap, refundUnseated: true })).toMatchObject({ runs });
    await eventually(async () =>
      expect(
        await Promise.all([first, second, unpaid].map((order) => shop.reload(order))),
      ).toMatchObject([
        { status: 'paid', tickets: [{ coach: '9' }] },
        { status: 'refunded', refunds: [{ amount: second.total, reason: 'disruption' }] },
        { status: 'cancelled' },
      ]),
    );
  });

  it('lose no ticket to the sales and payments that race with them', async () => {
    const runId = await shop.line('W3', 3, { ...row('ABCD'), rows: 10 });
    const names = [
      await consist('even', { ...row('ABCD', 'second', '2'), rows: 10 }),
      await consist(
        'odd',
        { ...row('AB', 'second', '3'), rows: 10 },
        { ...row('CD', 'second', '2'), rows: 10 },
      ),
    ];
    const buying = Array.from({ length: 10 }, async () => {
      for (let turn = 0; turn < 4; turn++)
        expect((await shop.paidOrder(runId, 0, 2)).status).toBe('paid');
    });
    for (const [copy, name] of names.entries())
      await shop.act('swap', { runId, consist: name }, { copy });
    await Promise.all(buying);
    const { seats } = await admin(`runs/${runId}/occupancy`);
    expect(seats.map(({ taken }: any) => taken.length)).toEqual(Array(40).fill(1));
  });
});
