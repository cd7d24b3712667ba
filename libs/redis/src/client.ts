import { log, withDeadline } from '@railseat/runtime';
import { Cluster, type ClusterOptions, Redis } from 'ioredis';
import type { RedisSettings } from './settings';

/** On a Cluster, the keys of one command or script must share a `{tag}`. */
export type RedisClient = Redis | Cluster;

export const TIMEOUT_MS = 1000;
const SILENT_SOCKET_MS = 3000;
const RECONNECT_MS = 250;
const SENTINEL_RECONNECT_MS = 2000;
const LAYOUT_REFRESH_MS = 5000;
const MAX_REDIRECTIONS = 4;

// A command that cannot be sent now fails now, and one whose answer was lost is not sent again.
const FAIL_FAST = { lazyConnect: true, enableAutoPipelining: true, enableOfflineQueue: false };
const EACH_SOCKET = {
  autoResendUnfulfilledCommands: false,
  maxRetriesPerRequest: 0,
  connectTimeout: SILENT_SOCKET_MS,
  socketTimeout: SILENT_SOCKET_MS,
};

/** Not yet connected. Once told to, it reconnects for ever, to whichever node is then the master. */
export function createClient(settings: RedisSettings): RedisClient {
  const { mode, addresses, access, sentinel } = settings;
  if (mode === 'cluster') return createCluster(settings);
  const throughSentinels = {
    ...sentinel,
    sentinels: addresses,
    sentinelTLS: access.tls,
    enableTLSForSentinelMode: true,
    sentinelCommandTimeout: TIMEOUT_MS,
    sentinelRetryStrategy: () => RECONNECT_MS,
    sentinelReconnectStrategy: () => SENTINEL_RECONNECT_MS,
    // A master that has been replaced may go on answering.
    failoverDetector: true,
  };
  return new Redis({
    ...FAIL_FAST,
    ...EACH_SOCKET,
    ...access,
    ...(mode === 'sentinel' ? throughSentinels : addresses[0]),
    retryStrategy: () => RECONNECT_MS,
    // The node has been demoted, and its name or the Sentinels now lead to another.
    reconnectOnError: ({ message }) => message.includes('READONLY'),
  }).on('error', logRetry);
}

export function createCluster(
  { addresses, access }: RedisSettings,
  scaleReads: ClusterOptions['scaleReads'] = 'master',
): Cluster {
  return new Cluster(addresses, {
    ...FAIL_FAST,
    scaleReads,
    redisOptions: { ...EACH_SOCKET, ...access },
    clusterRetryStrategy: () => RECONNECT_MS,
    slotsRefreshInterval: LAYOUT_REFRESH_MS,
    maxRedirections: MAX_REDIRECTIONS,
    retryDelayOnFailover: 0,
    retryDelayOnClusterDown: 0,
    // A certificate is checked against the name, so the name must not become an address first.
    dnsLookup: (host, done) => done(null, host),
  }).on('error', logRetry);
}

/** Rejects with the cause, such as a wrong password, rather than with the closing that follows. */
export async function connect(client: RedisClient): Promise<void> {
  let cause: unknown;
  const remember = (error: unknown): void => void (cause ??= error);
  const events = ['error', 'node error', 'sentinelError'];
  for (const event of events) client.on(event, remember);
  try {
    await withDeadline('Redis', SILENT_SOCKET_MS, client.connect());
  } catch (error) {
    throw cause ?? error;
  } finally {
    for (const event of events) client.off(event, remember);
  }
}

/** The fields of `INFO`, which tells what is needed where `CONFIG` is disabled. */
export async function readInfo(
  node: Redis,
  ...sections: string[]
): Promise<Partial<Record<string, string>>> {
  const fields = (await node.info(...sections)).matchAll(/^(\w+):(.*)$/gm);
  return Object.fromEntries(Array.from(fields, ([, name = '', value]) => [name, value]));
}

/** Calls report the failures that matter. Without a listener ioredis prints every retry. */
function logRetry(err: Error): void {
  log.debug({ err }, 'Redis connection failed');
}
