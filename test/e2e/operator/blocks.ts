import { eventually, row } from '../../support';
import { admin, codeOf, extended, on, pairsAre, seatsOf, shop, stack } from './fixture';

describe('blocks', () => {
  it('keep seats off sale for a stretch, and go to the waitlist when lifted', async () => {
    const runId = await shop.line('B1', 4, row('AB'));
    await shop.act('block', { runId, coach: '1', fromStation: 'B1-1', toStop: 3 });
    await shop.act('unblock', { runId, coach: '1', seats: ['1A'], fromStop: 2 });
    await pairsAre(runId, { '0-1': 2, '0-2': 0, '1-2': 0, '2-3': 1 });
    const map = await stack.ticket.get(`/v1/runs/${runId}/seats`, {
      query: { fromStop: 2, toStop: 3 },
    });
    expect(map.body.seats.map((seat: any) => seat.available)).toEqual([true, false]);
    expect(await codeOf(runId, 0, 2)).toBe('sold-out');
    const [paid, held] = [
      await shop.paidOrder(runId, 0, 1, on('1', '1A')),
      await shop.order(runId, 2, 3),
    ];

    expect((await admin(`runs/${runId}/occupancy`)).seats.map((seat: any) => seat.taken)).toEqual([
      [
        { fromStop: 0, toStop: 1, state: 'sold', orderId: paid.id },
        { fromStop: 1, toStop: 2, state: 'blocked' },
        { fromStop: 2, toStop: 3, state: 'held', orderId: held.id },
      ],
      [{ fromStop: 1, toStop: 3, state: 'blocked' }],
    ]);
    expect(
      (await admin(`runs/${runId}/load`)).legs.map((leg: any) => leg.classes[0]),
    ).toMatchObject([
      { seats: 2, sold: 1, held: 0, blocked: 0, free: 1 },
      { seats: 2, sold: 0, held: 0, blocked: 2, free: 0 },
      { seats: 2, sold: 0, held: 1, blocked: 1, free: 0 },
    ]);

    const entry = (await shop.wait(runId, 0, 3)).body;
    await shop.act('unblock', { runId, coach: '1' });
    expect((await shop.entry(entry)).status).toBe('fulfilled');
    expect((await admin('runs', { runId })).runs).toMatchObject([{ blocks: [] }]);
  });

  it('refuse sold seats, unless told to keep or move their tickets', async () => {
    const runId = await shop.line('B2', 2, row('ABC'));
    const [kept, moved] = [
      await shop.paidOrder(runId, 0, 1, on('1', '1A')),
      await shop.paidOrder(runId, 0, 1, on('1', '1B')),
    ];
    const block = (seat: string, whenSold?: string) =>
      shop.act('block', { runId, coach: '1', seats: [seat], whenSold });
    expect(await block('1A')).toMatchObject({
      code: 'seats-sold',
      runs: [{ tickets: [{ ticketId: kept.tickets[0].id }] }],
    });
    expect((await block('1A', 'keep')).runs).toMatchObject([{ kept: 1 }]);
    await shop.refund(kept);
    expect((await block('1B', 'move')).runs).toMatchObject([
      { tickets: [{ fate: 'moved', movedTo: { seat: '1C' } }] },
    ]);
    await eventually(async () => expect(seatsOf(await shop.reload(moved))).toEqual(['1/1C']));
    expect(await codeOf(runId, 0, 1)).toBe('sold-out');
    expect((await block('1C', 'move')).code).toBe('unseats-passengers');
  });

  it('cover a range of dates before sale opens, and stay on their seats in a new timetable', async () => {
    await shop.line('B3', 3, row('AB'));
    const range = { train: 'B3', fromDate: '2030-06-01', toDate: '2030-06-15' };
    const { runs } = await shop.act('block', { ...range, coach: '1', seats: ['1B'] });
    expect(runs).toHaveLength(15);
    await extended('B3', 3, row('A', 'second', '0'), row('AB'));
    const [offer, ...others] = await shop.search('B3-0', 'B3-1', '2030-06-15');
    expect([offer, others]).toMatchObject([
      { runId: runs[14].runId, onSale: false, classes: [{ available: 2 }] },
      [],
    ]);
    const { seats } = await admin(`runs/${offer.runId}/occupancy`);
    expect(seats.map(({ taken }: any) => taken.length)).toEqual([0, 0, 1]);
    expect(await shop.search('B3-0', 'B3-1', '2030-06-16')).toMatchObject([
      { classes: [{ available: 3 }] },
    ]);
  });
});
