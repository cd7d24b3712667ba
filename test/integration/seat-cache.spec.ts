import { Database, openDataSource } from '@railseat/mysql';
import { RedisLink } from '@railseat/redis';
import { ticketSchema } from '../../apps/ticket/src/schema';
import { RedisSeats } from '../../apps/ticket/src/seat-cache/redis-seats';
import { SeatCache } from '../../apps/ticket/src/seat-cache/seat-cache';
import { writeSeatPages } from '../../apps/ticket/src/seat-cache/seat-pages';
import { afterFile, eventually, startServers, type TestStack } from '../support';

const LEGS = 40;
const MASK_BYTES = 5;

let stack: TestStack;
let database: Database;
let redis: RedisSeats;
let cache: SeatCache;
let runId: string;
let runCount = 0;

beforeAll(async () => {
  stack = await startServers('mysql', 'redis');
  Object.assign(process.env, stack.env, { RAILSEAT_CACHE_TRUST_SECONDS: '600' });
  database = new Database(await openDataSource(ticketSchema));
  const link = new RedisLink();
  await link.onModuleInit();
  afterFile(() => link.onApplicationShutdown());
  redis = new RedisSeats(link);
  cache = new SeatCache(redis, database);
});

afterAll(() => database.onApplicationShutdown());

beforeEach(() => {
  runId = `run-${++runCount}`;
});

/** Page 0, with these bytes at the start of its masks. */
const page = (version: number, ...bytes: number[]) => ({
  runId,
  page: 0,
  version,
  masks: Buffer.concat([Buffer.from(bytes)], 64 * MASK_BYTES),
});
const read = async () => (await cache.read([runId])).get(runId);
const seatsKey = () => `railseat:{${runId}}:seats`;

describe('pages', () => {
  it('keeps the newest, in whatever order they come', async () => {
    await read();
    for (const version of [2, 5, 3, 5, 1]) await cache.applyPages([page(version, version)]);
    expect(await read()).toEqual([page(5, 5)]);
  });

  it('does not take stray pages for a loaded run', async () => {
    await writeSeatPages(database, [page(1, 1), { ...page(1, 7), page: 1 }]);
    await cache.applyPages([page(1, 1)]);
    expect(await read()).toHaveLength(2);
  });

  it("keeps an event that comes between a load's read and its write", async () => {
    const seen = await redis.read([runId]);
    await cache.applyPages([page(2, 3)]);
    await redis.load(seen, new Map([[runId, [page(1, 1)]]]), Date.now());
    expect(await read()).toEqual([page(2, 3)]);
  });

  it.each([
    ['behind', () => cache.applyPages([page(1, 1)])],
    ['ahead', () => cache.applyPages([page(9, 7), { ...page(9, 7), page: 3 }])],
    ['different under the same version', () => cache.applyPages([page(4, 0)])],
    ['cut short', () => stack.redis.hset(seatsKey(), '0', 'x')],
  ])('mends a copy that is %s once its trust has run out', async (_, damage) => {
    await read();
    await writeSeatPages(database, [page(4, 6)]);
    await damage();
    expect(await read()).not.toEqual([page(4, 6)]);

    await stack.redis.hset(seatsKey(), 'checkedAt', Date.now() - 601_000);
    expect(await read()).toEqual([page(4, 6)]);
    expect(await redis.read([runId])).toMatchObject([{ pages: [page(4, 6)] }]);
  });
});

describe('claims', () => {
  const place = (seat: number, fromStop: number, toStop: number) => ({ seat, fromStop, toStop });
  async function losersOf(claims: Record<string, ReturnType<typeof place>[]>) {
    const asked = Object.entries(claims).map(([holdId, places]) => ({ holdId, places }));
    const [outcome] = await redis.claim([{ runId, legCount: LEGS, claims: asked }]);
    return [...outcome!.lostHoldIds];
  }

  it('grants none on a run that is not loaded', async () => {
    expect(await losersOf({ a: [place(0, 0, 1)] })).toEqual(['a']);
  });

  it('grants each whole or not at all, against sales, claims and its batch', async () => {
    await writeSeatPages(database, [page(1, 0, 0, 0, 0, 0b10)]);
    await read();
    expect(
      await losersOf({ before: [place(0, 0, 33)], over: [place(1, 0, 9), place(0, 33, 35)] }),
    ).toEqual(['over']);
    expect(
      await losersOf({ a: [place(1, 0, 9)], b: [place(1, 8, 10)], c: [place(0, 32, 33)] }),
    ).toEqual(['b', 'c']);
    expect(await losersOf({ after: [place(0, 34, 40), place(1, 9, 10)] })).toEqual([]);
  });

  it('is safe to run twice, outlives an event, and ends when settled or lapsed', async () => {
    await read();
    const [mine, rival] = [{ mine: [place(70, 2, 4)] }, { rival: [place(70, 3, 5)] }];
    expect([await losersOf(mine), await losersOf(mine)]).toEqual([[], []]);
    await cache.applyPages([{ ...page(3), page: 1 }]);
    expect(await losersOf(rival)).toEqual(['rival']);

    await cache.applyCommit([{ runId, pages: [], settledHoldIds: ['mine'] }]);
    expect(await losersOf(rival)).toEqual([]);
    await eventually(
      async () => (await losersOf({ ...mine, other: [place(1, 0, 1)] })).length === 0,
    );
  });
});
