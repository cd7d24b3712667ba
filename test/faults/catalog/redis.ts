import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { eventually, row } from '../../support';
import type { Trap } from '../rig/network';
import type { Rig } from '../rig/rig';
import { PATIENCE_MS, type Round } from '../round';
import type { Fault } from '../trial';
import type { Trip } from '../workload/customer';

const OUTAGE_MS = 30_000;
const BURST_BUYERS = 32;
const BURST_ORDERS_EACH = 10;
const REPEATS = 3;

/** The claim script is the one whose arguments include its claims' lifetime. */
export const CLAIM: Omit<Trap, 'lose'> = {
  route: 'redis',
  owner: /^ticket/,
  request: /:claims\r\n\$1\r\n\d\r\n\$4\r\n3000\r\n/,
};

async function ordersPerSecond(round: Round, trip: Trip) {
  const startMs = Date.now();
  const buyers = Array.from({ length: BURST_BUYERS }, async () => {
    for (let count = 0; count < BURST_ORDERS_EACH; count++)
      expect((await round.customer().order(trip)).outcome).toBe('succeeded');
  });
  await Promise.all(buyers);
  return (BURST_BUYERS * BURST_ORDERS_EACH * 1000) / (Date.now() - startMs);
}

async function errorCount(rig: Rig, code: string) {
  const stats = await rig.stack.redis.info('errorstats');
  return Number(new RegExp(`errorstat_${code}:count=(\\d+)`).exec(stats)?.[1] ?? 0);
}

async function redisIsDown(rig: Rig) {
  for (const copy of rig.copiesOf('ticket')) {
    const health = async () => JSON.stringify((await rig.http(copy).get('/health/ready')).body);
    await eventually(async () => expect(await health()).toMatch(/"redis":"down"/));
  }
}

export const REDIS_FAULTS = {
  'redis-killed': {
    what: 'Redis is killed, and comes back empty after 30 s',
    async strike(round) {
      const { rig, figures } = round;
      const trip = await round.reserve({ ...row('ABC DF'), rows: 200 });
      await ordersPerSecond(round, trip);
      const usual = await ordersPerSecond(round, trip);
      await rig.part('redis').kill();
      const outage = delay(OUTAGE_MS);
      await redisIsDown(rig);
      await round.progress();
      figures.percentOfRate = Math.round((100 * (await ordersPerSecond(round, trip))) / usual);
      await outage;
      await rig.part('redis').start();
    },
  },

  'redis-frozen': {
    what: 'Redis stops answering, with its connections open',
    async strike(round) {
      round.rig.part('redis').pause();
      await redisIsDown(round.rig);
      await round.progress();
      round.rig.part('redis').resume();
    },
  },

  'redis-emptied': {
    what: '`FLUSHALL`, three times',
    async strike(round) {
      const { redis } = round.rig.stack;
      for (let count = 0; count < REPEATS; count++) {
        await round.progress();
        await eventually(async () => (await redis.dbsize()) > 0);
        await redis.flushall();
      }
    },
  },

  'redis-old-snapshot': {
    what: 'Redis restarts from a snapshot that lacks the latest sales',
    async strike(round) {
      const { rig } = round;
      const { redis } = rig.stack;
      await redis.set(round.prefix, 'old');
      await redis.save();
      await redis.set(round.prefix, 'new');
      await round.progress();
      await rig.part('redis').kill();
      await rig.part('redis').start();
      await rm(join(rig.stack.dir, 'redis/dump.rdb'));
      expect(await eventually(() => redis.get(round.prefix))).toBe('old');
    },
  },

  'redis-out-of-memory': {
    what: 'Redis refuses writes and goes on serving what it has',
    async strike(round) {
      const { rig } = round;
      await rig.stack.redis.config('SET', 'maxmemory', 1);
      await eventually(async () => (await errorCount(rig, 'OOM')) > 0, PATIENCE_MS);
      await round.progress();
      await rig.stack.redis.config('SET', 'maxmemory', 0);
    },
    cleanUp: (rig) => rig.stack.redis.config('SET', 'maxmemory', 0),
  },

  'redis-scripts-flushed': {
    what: '`SCRIPT FLUSH`, three times',
    async strike(round) {
      for (let count = 0; count < REPEATS; count++) {
        const before = await errorCount(round.rig, 'NOSCRIPT');
        await round.rig.stack.redis.script('FLUSH');
        await eventually(
          async () => (await errorCount(round.rig, 'NOSCRIPT')) > before,
          PATIENCE_MS,
        );
        await round.progress();
      }
    },
  },

  'redis-runs-a-script-twice': {
    what: "A script's reply is lost, and the script is run again",
    async strike(round) {
      const { network } = round.rig;
      const anyScript = { ...CLAIM, request: /^\*\d+\r\n\$7\r\nevalsha/ };
      for (const script of [CLAIM, anyScript, CLAIM]) {
        const link = await network.catch({ ...script, lose: 'reply' });
        const answered = new Promise((resolve) => link.server.once('data', resolve));
        link.server.write(link.lastRequest);
        await answered;
        link.cut();
      }
    },
  },
} satisfies Record<string, Fault>;
