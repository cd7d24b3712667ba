import {
  readSettings,
  readTlsSettings,
  setting,
  SettingsError,
  type TlsFiles,
} from '@railseat/runtime';
import { z } from 'zod';

export interface RedisAddress {
  readonly host: string;
  readonly port: number;
}

export interface RedisSettings {
  readonly mode: 'single' | 'sentinel' | 'cluster';
  /** The server, the Sentinels, or the nodes to ask for a Cluster's layout. */
  readonly addresses: [RedisAddress, ...RedisAddress[]];
  readonly access: { username: string; password: string; db: number; tls?: TlsFiles };
  readonly sentinel: { name: string; sentinelUsername?: string; sentinelPassword?: string };
  readonly replicaReads: boolean;
}

const DEFAULT_PORT = 6379;
const DEFAULT_SENTINEL_PORT = 26_379;

const redisUrl = z
  .url({ protocol: /^rediss?$/, hostname: /./ })
  .transform((text) => new URL(text))
  .refine(
    ({ pathname, search }) => /^\/?\d*$/.test(pathname + search),
    'only a database number may follow the port',
  )
  .refine(
    ({ username, password }) => !/%(?![\da-f]{2})/i.test(`${username}:${password}`),
    'write % as %25',
  );

const nodeUrl = z
  .string()
  .refine((text) => /^[^/@]+:\d+$/.test(text) && URL.canParse(`//${text}`, 'redis://base'), {
    error: 'must list host:port',
  })
  .transform((text) => new URL(`redis://${text}`));

export function readRedisSettings(env: NodeJS.ProcessEnv = process.env): RedisSettings {
  const given = readSettings(
    {
      redisUrl,
      redisMode: z.enum(['single', 'sentinel', 'cluster']).default('single'),
      redisNodes: setting.list(nodeUrl).default([]),
      redisSentinelMaster: z.string().optional(),
      redisSentinelUsername: z.string().optional(),
      redisSentinelPassword: z.string().optional(),
      redisReplicaReads: setting.flag().default(false),
    },
    env,
  );
  const { redisUrl: url, redisMode: mode, redisNodes, redisReplicaReads: replicaReads } = given;
  const db = Number(url.pathname.slice(1));
  const conflicts = {
    'RAILSEAT_REDIS_NODES needs RAILSEAT_REDIS_MODE=sentinel or cluster':
      mode === 'single' && redisNodes.length > 0,
    'RAILSEAT_REDIS_SENTINEL_MASTER and RAILSEAT_REDIS_MODE=sentinel need each other':
      (mode === 'sentinel') !== (given.redisSentinelMaster !== undefined),
    'RAILSEAT_REDIS_REPLICA_READS needs RAILSEAT_REDIS_MODE=cluster':
      replicaReads && mode !== 'cluster',
    'RAILSEAT_REDIS_URL: a Cluster has only database 0': mode === 'cluster' && db !== 0,
  };
  const faults = Object.entries(conflicts).flatMap(([fault, found]) => (found ? [fault] : []));
  if (faults.length > 0) throw new SettingsError(faults.join('; '));

  const addressOf = ({ hostname, port }: URL): RedisAddress => ({
    host: hostname.replace(/^\[|\]$/g, ''),
    port: Number(port) || (mode === 'sentinel' ? DEFAULT_SENTINEL_PORT : DEFAULT_PORT),
  });
  return {
    mode,
    addresses: [addressOf(url), ...redisNodes.map(addressOf)],
    access: {
      username: decodeURIComponent(url.username),
      password: decodeURIComponent(url.password),
      db,
      tls: readTlsSettings('redis', env) ?? (url.protocol === 'rediss:' ? {} : undefined),
    },
    sentinel: {
      name: given.redisSentinelMaster ?? '',
      sentinelUsername: given.redisSentinelUsername,
      sentinelPassword: given.redisSentinelPassword,
    },
    replicaReads,
  };
}
