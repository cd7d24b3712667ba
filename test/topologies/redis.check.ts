import { RedisLink } from '@railseat/redis';
import { Unavailable } from '@railseat/runtime';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually, tempFolder } from '../support';
import { makeCertificates } from '../support/certificates';
import {
  type RedisTopology,
  startCluster,
  startSentinelSet,
  startSingleRedis,
} from '../support/redis-topologies';

const tls = makeCertificates();
const KEYS = Array.from({ length: 60 }, (_, index) => `{run-${index}}`);
const KEY = KEYS[0]!;
const SCRIPT = join(tempFolder(), 'copy.lua');
writeFileSync(SCRIPT, "redis.call('SET', KEYS[1], ARGV[1]) return redis.call('INCR', KEYS[2])");

let redis: RedisTopology;
const links: RedisLink[] = [];

async function open(env: NodeJS.ProcessEnv = {}) {
  const before = process.env;
  process.env = { ...before, ...redis.env, ...env };
  const link = new RedisLink();
  process.env = before;
  links.push(link);
  await link.onModuleInit();
  const script = link.script(SCRIPT);
  const write = (value: string) =>
    link.use(() => Promise.all(KEYS.map((key) => script([key, `${key}:count`], [value]))));
  return { link, write };
}

afterEach(() => links.splice(0).forEach((link) => link.onApplicationShutdown()));

const stored = async () => (await redis.masterOf(KEY)).admin.get(KEY);

describe.each([
  ['alone', startSingleRedis],
  ['with Sentinel', startSentinelSet],
  ['as a Cluster', startCluster],
])('Redis %s, over TLS', (name, start) => {
  beforeAll(async () => {
    redis = await start({ tls });
  });
  afterAll(() => redis.stop());

  test('runs a batch of scripts, also after they are flushed', async () => {
    const { link, write } = await open();
    await eventually(() => write('first'));
    for (const { admin } of redis.nodes) await admin.script('FLUSH');
    await write('second');
    const values = await link.use((client) => Promise.all(KEYS.map((key) => client.get(key))));
    expect(values).toEqual(KEYS.map(() => 'second'));
    await expect(link.use((client) => client.keys('*'))).rejects.toMatchObject({
      cause: { message: expect.stringContaining('NOPERM') },
    });
  });

  test('refuses a server that another authority vouches for', async () => {
    const { write } = await open({ RAILSEAT_REDIS_CA_FILE: makeCertificates().ca });
    await expect(write('never')).rejects.toThrow(Unavailable);
  });

  if (name === 'alone') {
    test('leaves a node that has been demoted', async () => {
      const { write } = await open();
      const [node] = redis.nodes;
      await eventually(() => write('before'));
      const connections = async () =>
        Number((await node!.info('stats')).total_connections_received);
      const other = (await startSingleRedis()).nodes[0]!;
      await node!.admin.replicaof('127.0.0.1', other.port);
      const before = await connections();
      await expect(write('demoted')).rejects.toThrow(Unavailable);
      await eventually(async () => (await connections()) > before);
      await node!.admin.replicaof('NO', 'ONE');
      await eventually(() => write('after'));
      expect(await stored()).toBe('after');
    });
    return;
  }

  if (name === 'as a Cluster') {
    test.each(['stallReplication', 'cutReplication'] as const)(
      'reads from a replica, but not after %s',
      async (fault) => {
        const { link, write } = await open({ RAILSEAT_REDIS_REPLICA_READS: 'true' });
        const [replica] = await redis.replicasOf(await redis.masterOf(KEY));
        const read = () => link.useReplicas((client) => client.get(KEY));
        const replicaGives = async (value: string) => {
          const before = await replica!.calls('get');
          return (await read()) === value && (await replica!.calls('get')) > before;
        };
        await eventually(() => write('old'));
        await eventually(() => replicaGives('old'));

        await replica![fault]();
        await write('new');
        await eventually(async () => (await read()) === 'new');
        await replica!.admin.readonly();
        expect(await replica!.admin.get(KEY)).toBe('old');

        await replica!.healReplication();
        await eventually(() => replicaGives('new'));
      },
    );
  }

  test.each(['kill', 'pause'] as const)('follows a failover after a %s', async (fault) => {
    const { write } = await open();
    await eventually(() => write('before'));
    const master = await eventually(() => redis.masterOf(KEY));
    const [replica] = await redis.replicasOf(master);
    await master.part[fault]();
    await eventually(() => write(fault), 90_000);
    expect(await replica!.admin.get(KEY)).toBe(fault);

    if (fault === 'kill') await master.part.start();
    else master.part.resume();
    await eventually(async () => (await master.info()).master_link_status === 'up', 60_000);
    await eventually(() => write('healed'));
    expect(await stored()).toBe('healed');
  });
});
