import { CALM_MS, Gate, MAX_WAIT_MS, PACE_MS } from './gate';

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

const TICK_MS = 10;

/** A service that finishes `perSecond` requests, first in first out, behind a gate. */
function serviceOf(perSecond: number) {
  const gate = new Gate({ maxInFlight: 512, maxBurst: 2500 });
  const inHand: { atMs: number; isUrgent: boolean }[] = [];
  const tally = { latenciesMs: [] as number[], refused: 0, urgentRefused: 0, urgentWorstMs: 0 };
  const arrive = async (isUrgent: boolean) => {
    const atMs = performance.now();
    if (await gate.enter(isUrgent)) inHand.push({ atMs, isUrgent });
    else tally[isUrgent ? 'urgentRefused' : 'refused']++;
  };
  const send = (count: number, isUrgent = false) => {
    for (let i = 0; i < count; i++) void arrive(isUrgent);
  };
  const run = async (ms: number, everyTick = () => undefined as unknown) => {
    for (let elapsedMs = 0; elapsedMs < ms; elapsedMs += TICK_MS) {
      everyTick();
      jest.advanceTimersByTime(TICK_MS);
      await Promise.resolve();
      for (const { atMs, isUrgent } of inHand.splice(0, (perSecond * TICK_MS) / 1000)) {
        const latencyMs = performance.now() - atMs;
        tally.latenciesMs.push(latencyMs);
        if (isUrgent) tally.urgentWorstMs = Math.max(tally.urgentWorstMs, latencyMs);
        gate.leave();
      }
    }
  };
  return { tally, send, run };
}

test.each([3000, 300])('a burst of 2,000 is served at %i a second', async (perSecond) => {
  const { tally, send, run } = serviceOf(perSecond);
  send(2000);
  await run(8000);
  expect([tally.latenciesMs.length, tally.refused]).toEqual([2000, 0]);
});

test.each([3000, 1000])('three times a capacity of %i keeps rate and latency', async (rate) => {
  const { tally, send, run } = serviceOf(rate);
  await run(20_000, () => {
    send((3 * rate * TICK_MS) / 1000);
    send(1, true);
  });
  const sorted = tally.latenciesMs.toSorted((a, b) => a - b);
  expect(sorted.length).toBeGreaterThan(0.98 * rate * 20);
  expect(sorted[Math.floor(sorted.length * 0.99)]).toBeLessThan(1000);
  expect(tally.refused).toBeGreaterThan(1.9 * rate * 20);
  expect(tally.urgentRefused).toBe(0);
  expect(tally.urgentWorstMs).toBeLessThan(600);

  await run(CALM_MS + 2 * PACE_MS);
  const { refused } = tally;
  send(2000);
  await run(3000);
  expect(tally.refused).toBe(refused);
});

test('nobody waits for ever behind work that hangs', async () => {
  const { tally, send, run } = serviceOf(0);
  send(600);
  send(5, true);
  await run(MAX_WAIT_MS + 2 * PACE_MS);
  expect(tally).toMatchObject({ refused: 600 - 512, urgentRefused: 5 });
});
