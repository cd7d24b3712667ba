import { Batcher, Unavailable } from '.';

function doubler(limits = {}) {
  const batches: number[][] = [];
  const run = (items: number[]) => {
    batches.push(items);
    if (items.includes(13)) throw new Error('unlucky');
    if (items.includes(503)) throw new Unavailable('down');
    return Promise.resolve(items.map((item) => item * 2));
  };
  const batcher = new Batcher({ name: 'test', run, ...limits });
  const submit = (...items: number[]) =>
    Promise.all(items.map((item) => batcher.submit(item).catch((error: unknown) => error)));
  return { batches, submit };
}

it('runs what arrives together as one batch, up to its limit', async () => {
  const { batches, submit } = doubler({ maxBatch: 2 });
  expect(await submit(1, 2, 3)).toEqual([2, 4, 6]);
  expect(batches).toEqual([[1, 2], [3]]);
});

it('fails only the item at fault', async () => {
  expect(await doubler().submit(1, 2, 13, 4, 5)).toEqual([2, 4, new Error('unlucky'), 8, 10]);
});

it('does not try again when a server is down', async () => {
  const { batches, submit } = doubler();
  expect(await submit(1, 503)).toEqual([expect.any(Unavailable), expect.any(Unavailable)]);
  expect(batches).toHaveLength(1);
});

it('refuses what does not fit its queue, and what has waited too long', async () => {
  expect(await doubler({ maxQueue: 1 }).submit(1, 2)).toEqual([2, expect.any(Unavailable)]);
  expect(await doubler({ maxWaitMs: -1 }).submit(1)).toEqual([expect.any(Unavailable)]);
});

it('keeps as many batches in flight as it may, and no more', async () => {
  const finishers: (() => void)[] = [];
  const run = (items: number[]) =>
    new Promise<number[]>((resolve) => finishers.push(() => resolve(items)));
  const batcher = new Batcher({ name: 'test', run, maxBatch: 1, maxInFlight: 2 });
  const results = Promise.all([1, 2, 3].map((item) => batcher.submit(item)));
  const startedAfterSomeTurns = async () => {
    for (let turn = 0; turn < 5; turn++) await new Promise(setImmediate);
    return finishers.length;
  };

  expect(await startedAfterSomeTurns()).toBe(2);
  finishers[1]!();
  expect(await startedAfterSomeTurns()).toBe(3);
  for (const finish of finishers) finish();
  expect(await results).toEqual([1, 2, 3]);
});

describe('with a time to gather', () => {
  const GATHER_MS = 60;

  async function afterOneBatch(utilization: number) {
    jest.useFakeTimers();
    const loop = { idle: 0, active: 0, utilization };
    Object.assign(performance, { eventLoopUtilization: () => loop });
    const { batches, submit } = doubler({ busyGatherMs: GATHER_MS, maxBatch: 3 });
    const arrive = async (item: number, thenMs = 1) => {
      void submit(item);
      await jest.advanceTimersByTimeAsync(thenMs);
    };
    await arrive(1);
    await arrive(2);
    await arrive(3);
    return { batches, arrive };
  }

  afterEach(() => jest.useRealTimers());

  it('adds no wait while the process has CPU to spare', async () => {
    expect((await afterOneBatch(0.5)).batches).toEqual([[1], [2], [3]]);
  });

  it('spaces batches out while it has none', async () => {
    const { batches } = await afterOneBatch(1);
    expect(batches).toEqual([[1]]);
    await jest.advanceTimersByTimeAsync(GATHER_MS);
    expect(batches).toEqual([[1], [2, 3]]);
  });

  it('starts a full batch at once', async () => {
    const { batches, arrive } = await afterOneBatch(1);
    await arrive(4);
    expect(batches).toEqual([[1], [2, 3, 4]]);
  });
});
