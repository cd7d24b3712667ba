import { row } from '../../support';
import { consist, shop, stack } from './fixture';

it('leaves the audit clean, which finds a ticket that a control should have ended', async () => {
  expect(await shop.audit()).toEqual([]);
  const runIds = [];
  for (const [kind, fields] of Object.entries({
    cancel: {},
    block: { coach: '1', whenSold: 'move', refundUnseated: true },
    swap: { consist: await consist('other', row('A', 'first')), refundUnseated: true },
  })) {
    const runId = await shop.line(`A-${kind}`, 2, row('A'));
    await shop.order(runId, 0, 1);
    await shop.act(kind, { runId, ...fields });
    runIds.push(runId);
  }
  await stack.sql("UPDATE railseat_ticket.holds SET status = 'held' WHERE run_id IN (?)", [runIds]);
  const found = (await shop.audit()).filter(({ kind }) => kind === 'controls');
  expect(found.map(({ subject }) => subject).sort()).toEqual(runIds.sort());
});
