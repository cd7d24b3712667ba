import { eventually, row } from '../../support';
import { admin, codeOf, pairsAre, seatsOf, shop, stack } from './fixture';

it('keeps a quota for the journeys that qualify, and shares it on time, the waitlist first', async () => {
  const runId = await shop.line('Q1', 4, row('ABCD'));
  const until = new Date(stack.now() + 600_000).toISOString();
  await shop.act('set-quota', {
    runId,
    name: 'long',
    class: 'second',
    seats: 2,
    minLegs: 3,
    until,
  });
  await shop.act('set-quota', {
    runId,
    name: 'local',
    class: 'second',
    seats: 1,
    fromStation: 'Q1-2',
    untilMinutesBeforeDeparture: 60,
  });
  await pairsAre(runId, { '0-1': 2, '0-2': 2, '1-3': 1, '2-3': 2, '0-3': 3 });
  expect(seatsOf(await shop.order(runId, 0, 3))[0]).toMatch(/1[CD]/);
  expect(seatsOf(await shop.order(runId, 2, 3))).toEqual(['1/1B']);
  await shop.order(runId, 0, 2, { riders: ['second', 'second'] });
  const entry = (await shop.wait(runId, 0, 1)).body;
  expect(entry.status).toBe('waiting');

  await stack.advanceClock(601_000);
  await eventually(async () => {
    expect(await codeOf(runId, 0, 1)).toBe('sold-out');
    expect((await shop.entry(entry)).status).toBe('fulfilled');
  });
  expect((await admin('actions', { runId })).actions).toMatchObject([
    { kind: 'end-quota', by: null },
    {},
    {},
  ]);
  expect((await admin('runs', { runId })).runs[0].quotas).toMatchObject([
    { name: 'local', until: '2030-03-05T07:20:00+08:00' },
  ]);
});
