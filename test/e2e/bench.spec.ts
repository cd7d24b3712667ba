import { startStack } from '../support';

test('bench counts orders that exist, and its figures are void without a clean audit', async () => {
  const stack = await startStack();
  const bench = async (scenario: string) => {
    const { exitCode, stdout } = await stack.cli(['bench', scenario, '--seconds', '1', '--json']);
    return { exitCode, ...JSON.parse(stdout) };
  };
  const stored = async () =>
    (await stack.sql('SELECT COUNT(*) AS n FROM railseat_order.orders'))[0].n as number;

  const sound = await bench('rush');
  expect(sound).toMatchObject({ exitCode: 0, audit: { clean: true } });
  const { count, seconds, drainSeconds, perSecond, statuses, ...rest } = sound.scenarios.rush;
  expect(count).toBe(statuses[201]);
  expect(await stored()).toBeGreaterThanOrEqual(count);
  expect(seconds - drainSeconds).toBeGreaterThanOrEqual(0.99);
  expect(rest.shareOfFloor).toBeCloseTo(perSecond / rest.floorPerSecond);
  for (const part of ['ticket', 'order', 'relay', 'mysql', 'kafka', 'wrk']) {
    expect(rest.processes[part].cpuMicroseconds).toBeGreaterThan(0);
  }

  await stack.sql('DELETE FROM railseat_ticket.seat_pages');
  expect(await bench('single')).toMatchObject({ exitCode: 1, audit: { clean: false } });
});
