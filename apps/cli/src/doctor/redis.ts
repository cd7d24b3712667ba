import {
  connect,
  createClient,
  readInfo,
  readRedisSettings,
  type RedisClient,
  type RedisSettings,
} from '@railseat/redis';
import { Cluster, type Redis } from 'ioredis';
import { createHash, randomUUID } from 'node:crypto';
import { attempt, type Examination, judge, judgeEncryption } from './finding';

const MIN_MAJOR_VERSION = 7;

/** Uses the commands that the seat scripts use, and leaves nothing behind. */
const PROBE = `redis.call('HSET', KEYS[1], 'at', redis.call('TIME')[1])
redis.call('PEXPIRE', KEYS[1], 1000)
for _, read in ipairs({'HGET', 'HEXISTS'}) do redis.call(read, KEYS[1], 'at') end
redis.call('HGETALL', KEYS[1])
return redis.call('HDEL', KEYS[1], 'at')`;

export async function* examineRedis(): Examination {
  const settings = readRedisSettings();
  const { mode, addresses, access } = settings;
  const client = createClient(settings);
  try {
    await connect(client);
    yield judge('connection', `mode ${mode}`, access.password !== '', [
      'warning',
      'Require a password: whoever can write to Redis can falsify searches.',
    ]);
    const hosts = addresses.map(({ host }) => host);
    yield judgeEncryption(access.tls !== undefined, hosts, 'Use a rediss:// URL.');
    yield await attempt(
      'scripting',
      () => runProbe(client),
      'a script can write to railseat:*',
      'Allow this user EVAL, EVALSHA, TIME, PEXPIRE and the hash commands on railseat:*, on a master.',
    );
    if (!(client instanceof Cluster)) yield* examineMaster(client, '', settings);
    else {
      for (const node of client.nodes('master')) {
        yield* examineMaster(
          node,
          ` of ${node.options.host ?? ''}:${node.options.port ?? ''}`,
          settings,
        );
      }
    }
  } finally {
    client.disconnect();
  }
}

async function runProbe(client: RedisClient): Promise<void> {
  const key = `railseat:{doctor}:${randomUUID()}`;
  await client.eval(PROBE, 1, key);
  await client.evalsha(createHash('sha1').update(PROBE).digest('hex'), 1, key);
}

async function* examineMaster(node: Redis, where: string, { mode }: RedisSettings): Examination {
  const info = await readInfo(node);
  const { redis_version: version = 'unknown', maxmemory_policy: policy = 'unknown' } = info;
  yield judge(`version${where}`, version, parseInt(version) >= MIN_MAJOR_VERSION, [
    'fault',
    `Use Redis ${MIN_MAJOR_VERSION} or later.`,
  ]);
  const isLimited = info.maxmemory !== '0';
  yield judge(
    `eviction${where}`,
    isLimited ? `${policy} at ${info.maxmemory_human ?? 'its limit'}` : 'no memory limit',
    !isLimited || policy !== 'noeviction',
    [
      'warning',
      'Set maxmemory-policy to volatile-lru: an evicted run is loaded again, while a full Redis sends the load to MySQL.',
    ],
  );
  if (mode !== 'single') {
    yield judge(
      `replicas${where}`,
      info.connected_slaves ?? '0',
      Number(info.connected_slaves) > 0,
      ['warning', 'Add one, or there is nothing to fail over to.'],
    );
  } else if (info.redis_mode === 'cluster' || info.redis_mode === 'sentinel') {
    yield { level: 'fault', check: 'mode', detail: `Set RAILSEAT_REDIS_MODE=${info.redis_mode}.` };
  }
}
