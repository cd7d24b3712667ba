import { GATHER_MS, MAX_BUFFERED_BYTES, Outlet } from './outlet';

jest.mock('node:timers/promises', () => ({
  setTimeout: (ms: number) => new Promise((resolve) => setTimeout(resolve, ms)),
}));

const SERVER = '3e11fa47-71ca-11e1-9e33-c80aa9429562';

function setUp() {
  const sends: { keys: string[]; acknowledge: () => void; refuse: (error: Error) => void }[] = [];
  const flow = { pause: jest.fn(), resume: jest.fn() };
  const outlet = new Outlet(
    `${SERVER}:1`,
    (messages) =>
      new Promise((acknowledge, refuse) => {
        sends.push({ keys: messages.map(({ key }) => key), acknowledge, refuse });
      }),
    flow,
  );
  const push = (key: string, bytes = 1) =>
    outlet.push({ topic: 't', key, value: 'x'.repeat(bytes) }, 0);
  const acknowledge = async (thenMs = 1) => {
    sends.at(-1)!.acknowledge();
    await jest.advanceTimersByTimeAsync(thenMs);
  };
  return { outlet, sends, flow, push, acknowledge };
}

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

test('sends at once when idle, and gathers under load', async () => {
  const { sends, push, acknowledge } = setUp();
  push('a');
  await jest.advanceTimersByTimeAsync(1);
  push('b');
  await acknowledge(GATHER_MS / 2);
  push('c');
  expect(sends.map(({ keys }) => keys)).toEqual([['a']]);
  await jest.advanceTimersByTimeAsync(GATHER_MS / 2);
  expect(sends.map(({ keys }) => keys)).toEqual([['a'], ['b', 'c']]);
});

test('a transaction enters the checkpoint once it has ended and Kafka has all of it', async () => {
  const { outlet, push, acknowledge } = setUp();
  push('first half');
  await jest.advanceTimersByTimeAsync(1);
  push('second half');
  outlet.endTransaction(`${SERVER}:2`);
  outlet.endTransaction(`${SERVER}:3`);
  await acknowledge(GATHER_MS);
  expect(outlet.takeCheckpoint()).toBeUndefined();
  expect(outlet.deliveredGtids).toBe(`${SERVER}:1`);
  await acknowledge();
  expect(outlet.takeCheckpoint()).toBe(`${SERVER}:1-3`);
});

test("a transaction with no message, such as the checkpoint's own, calls for no checkpoint", () => {
  const { outlet } = setUp();
  outlet.endTransaction(`${SERVER}:2`);
  expect(outlet.takeCheckpoint()).toBeUndefined();
  outlet.requestCheckpoint();
  expect(outlet.takeCheckpoint()).toBe(`${SERVER}:1-2`);
  expect(outlet.takeCheckpoint()).toBeUndefined();
});

test('nothing overtakes a batch that was given up', async () => {
  const { outlet, sends, push } = setUp();
  push('a');
  await jest.advanceTimersByTimeAsync(1);
  sends[0]!.refuse(new Error('Given up'));
  await outlet.flushed();
  push('b');
  outlet.endTransaction(`${SERVER}:2`);
  await jest.advanceTimersByTimeAsync(2 * GATHER_MS);
  expect(sends).toHaveLength(1);
  expect(outlet.deliveredGtids).toBe(`${SERVER}:1`);
});

test('pauses the reader when full, and resumes it when half has left', async () => {
  const { outlet, flow, push, acknowledge } = setUp();
  while (flow.pause.mock.calls.length === 0) push('a', 60_000);
  expect(outlet.bufferedBytes).toBeLessThan(MAX_BUFFERED_BYTES + 61_000);
  await jest.advanceTimersByTimeAsync(1);
  while (outlet.bufferedBytes > MAX_BUFFERED_BYTES / 2) {
    expect(flow.resume).not.toHaveBeenCalled();
    await acknowledge();
  }
  expect(flow.resume).toHaveBeenCalled();
});
