import { findProgram, type Part, PROGRAMS } from '@railseat/local-stack';
import { readInfo } from '@railseat/redis';
import { Redis } from 'ioredis';
import { randomUUID } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Certificates, tlsEnv } from './certificates';
import { afterFile, tempFolder } from './cleanup';
import { eventually } from './eventually';
import { freePorts, startProcess } from './process';

const HOST = '127.0.0.1';
const ADMIN_PASSWORD = randomUUID();
const APP_PASSWORD = `${randomUUID()}@/%`;
const MASTER_NAME = 'seats';
const SLOTS = 16_384;
const FOR_GOOD_MS = 3_600_000;

export interface TopologyOptions {
  /** Every port then speaks only TLS, and demands a client certificate. */
  tls?: Certificates;
  /** How long a master is silent before it is replaced. */
  failoverMs?: number;
}

class RedisNode {
  /** May run every command. */
  readonly admin: Redis;

  /** `part` is the process, to kill, pause, resume or start. It restarts empty. */
  constructor(
    readonly part: Part,
    readonly port: number,
    tls?: Certificates,
  ) {
    const [ca, cert, key] = tls ? [tls.ca, tls.cert, tls.key].map((f) => readFileSync(f)) : [];
    this.admin = new Redis({
      host: HOST,
      port,
      password: ADMIN_PASSWORD,
      tls: tls && { ca, cert, key },
      commandTimeout: 3000,
      retryStrategy: () => 100,
    }).on('error', () => undefined);
    afterFile(() => this.admin.disconnect());
  }

  info(section = 'replication') {
    return readInfo(this.admin, section);
  }

  /** How often it has run a command. */
  async calls(command: string) {
    const stats = (await this.info('commandstats'))[`cmdstat_${command}`];
    return Number(/calls=(\d+)/.exec(stats ?? '')?.[1] ?? 0);
  }

  /** A replica loses its link, and goes on answering. A failover to it loses the later writes. */
  async cutReplication() {
    await this.admin.config('SET', 'masterauth', 'wrong');
    await this.admin.client('KILL', 'TYPE', 'MASTER');
  }

  /** A replica keeps its link, and applies nothing that comes over it. */
  async stallReplication() {
    await this.admin.client('PAUSE', FOR_GOOD_MS, 'WRITE');
  }

  async healReplication() {
    await this.admin.client('UNPAUSE');
    await this.admin.config('SET', 'masterauth', ADMIN_PASSWORD);
  }
}

export class RedisTopology {
  /** Give the topology to `startStack` as `redis`, or use these settings directly. */
  readonly env: NodeJS.ProcessEnv;

  constructor(
    readonly nodes: RedisNode[],
    readonly sentinels: RedisNode[],
    tls: Certificates | undefined,
    env: NodeJS.ProcessEnv,
  ) {
    const [first, ...others] = (sentinels.length > 0 ? sentinels : nodes).map(
      ({ port }) => `${HOST}:${port}`,
    );
    const login = `railseat:${encodeURIComponent(APP_PASSWORD)}`;
    this.env = {
      RAILSEAT_REDIS_URL: `${tls ? 'rediss' : 'redis'}://${login}@${first}`,
      RAILSEAT_REDIS_NODES: others.join(),
      ...(tls && tlsEnv('REDIS', tls)),
      ...env,
    };
  }

  /** Among the nodes that answer, by their own account. */
  masters() {
    return this.where((info) => info.role === 'master');
  }

  replicasOf(master: RedisNode) {
    return this.where((info) => info.master_port === String(master.port));
  }

  /** The one that serves the key. It throws while there is none, or more than one. */
  async masterOf(key: string) {
    const owners: RedisNode[] = [];
    for (const node of await this.masters()) {
      await node.admin.exists(key).then(
        () => owners.push(node),
        () => undefined,
      );
    }
    if (owners.length !== 1) throw new Error(`${owners.length} masters serve ${key}`);
    return owners[0]!;
  }

  /** Waits until every node is up, as a master or as a replica with its link. */
  async linked() {
    const isLinked = (info: any) => info.role === 'master' || info.master_link_status === 'up';
    await eventually(async () => (await this.where(isLinked)).length === this.nodes.length);
  }

  async stop() {
    await Promise.all([...this.sentinels, ...this.nodes].map((node) => node.part.kill()));
  }

  private async where(test: (info: Partial<Record<string, string>>) => boolean) {
    const running = this.nodes.filter((node) => node.part.pid);
    const answers = running.map((node) => node.info().then(test, () => false));
    const passed = await Promise.all(answers);
    return running.filter((_, index) => passed[index]);
  }
}

export async function startSingleRedis({ tls }: TopologyOptions = {}, ...settings: string[]) {
  const [port] = await freePorts(1);
  return new RedisTopology([await startDataNode(port!, tls, settings)], [], tls, {});
}

/** A master, which is `nodes[0]`, a replica and three Sentinels. */
export async function startSentinelSet({ tls, failoverMs = 2000 }: TopologyOptions = {}) {
  const [masterPort, replicaPort, ...sentinelPorts] = await freePorts(5);
  const master = await startDataNode(masterPort!, tls, []);
  const replica = await startDataNode(replicaPort!, tls, [`replicaof ${HOST} ${masterPort}`]);
  await eventually(async () => (await replica.info()).master_link_status === 'up');
  const watch = [
    `sentinel monitor ${MASTER_NAME} ${HOST} ${masterPort} 2`,
    `sentinel auth-pass ${MASTER_NAME} ${ADMIN_PASSWORD}`,
    `sentinel down-after-milliseconds ${MASTER_NAME} ${failoverMs}`,
    `sentinel failover-timeout ${MASTER_NAME} ${3 * failoverMs}`,
  ];
  const sentinels = await Promise.all(sentinelPorts.map((p) => startNode(p, tls, watch, true)));
  for (const sentinel of sentinels) {
    await eventually(async () =>
      (await sentinel.info('sentinel')).master0!.endsWith('slaves=1,sentinels=3'),
    );
  }
  return new RedisTopology([master, replica], sentinels, tls, {
    RAILSEAT_REDIS_MODE: 'sentinel',
    RAILSEAT_REDIS_SENTINEL_MASTER: MASTER_NAME,
    RAILSEAT_REDIS_SENTINEL_PASSWORD: ADMIN_PASSWORD,
  });
}

/** Three masters, which are the first three nodes, and a replica of each in the same order. */
export async function startCluster({ tls, failoverMs = 2000 }: TopologyOptions = {}) {
  const [ports, busPorts] = await freePorts(12).then(
    (all) => [all.slice(0, 6), all.slice(6)] as const,
  );
  const nodes = await Promise.all(
    ports.map((port, index) =>
      startDataNode(port, tls, [
        'cluster-enabled yes',
        `cluster-port ${busPorts[index]}`,
        `cluster-node-timeout ${failoverMs}`,
        'cluster-replica-validity-factor 0',
        'cluster-require-full-coverage no',
        // Clients are not told of a replica whose offset is still zero.
        'repl-ping-replica-period 1',
      ]),
    ),
  );
  const firstSlot = (shard: number) => Math.floor((shard * SLOTS) / 3);
  for (const [index, { admin }] of nodes.entries()) {
    await admin.cluster('SET-CONFIG-EPOCH', index + 1);
    if (index < 3) await admin.cluster('ADDSLOTSRANGE', firstSlot(index), firstSlot(index + 1) - 1);
  }
  for (const [index, { admin }] of nodes.entries()) {
    for (let other = 0; other < index; other++) {
      await admin.call('CLUSTER', 'MEET', HOST, ports[other]!, busPorts[other]!);
    }
  }
  for (const [index, { admin }] of nodes.slice(3).entries()) {
    const masterId = await nodes[index]!.admin.cluster('MYID');
    await eventually(() => admin.cluster('REPLICATE', masterId));
  }
  for (const { admin } of nodes) {
    await eventually(async () => {
      const shards = await admin.cluster('SLOTS');
      const isUp = (await admin.cluster('INFO')).includes('cluster_state:ok');
      return isUp && shards.flatMap((shard) => shard.slice(2)).length === nodes.length;
    });
  }
  const topology = new RedisTopology(nodes, [], tls, { RAILSEAT_REDIS_MODE: 'cluster' });
  await topology.linked();
  return topology;
}

/** The services' user is denied what managed servers deny. Sentinel itself needs `CONFIG`. */
function startDataNode(port: number, tls: Certificates | undefined, settings: string[]) {
  return startNode(port, tls, [
    `user railseat on >${APP_PASSWORD} ~* &* +@all -keys -flushall -flushdb -config`,
    `masterauth ${ADMIN_PASSWORD}`,
    'save ""',
    'repl-diskless-sync-delay 0',
    'repl-diskless-load swapdb',
    ...settings,
  ]);
}

async function startNode(
  port: number,
  tls: Certificates | undefined,
  own: string[],
  isSentinel = false,
) {
  const listening = tls
    ? [
        'port 0',
        `tls-port ${port}`,
        `tls-ca-cert-file ${tls.ca}`,
        `tls-cert-file ${tls.cert}`,
        `tls-key-file ${tls.key}`,
        'tls-replication yes',
        'tls-cluster yes',
      ]
    : [`port ${port}`];
  const cwd = tempFolder();
  const settings = [`bind ${HOST}`, `requirepass ${ADMIN_PASSWORD}`, ...listening, ...own];
  writeFileSync(join(cwd, 'redis.conf'), settings.join('\n'));
  const args = ['redis.conf', ...(isSentinel ? ['--sentinel'] : [])];
  const command = { file: await findProgram(PROGRAMS.redis), args, cwd };
  const readyLine = isSentinel ? '+monitor' : 'Ready to accept connections';
  return new RedisNode(await startProcess(`redis-${port}`, command, readyLine), port, tls);
}
