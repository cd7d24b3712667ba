import type { Cluster, Redis } from 'ioredis';
import { connect, createCluster, readInfo } from './client';
import type { RedisSettings } from './settings';

const MAX_LAG_MS = 400;
const POLL_MS = 100;

/** How far a node had come in a stream of replication, at some time after `askedAtMs`. */
interface Position {
  readonly streamId: string | undefined;
  readonly offset: number;
  readonly askedAtMs: number;
}

/**
 * A Cluster client that reads from replicas. One is used only while it is known to hold all that
 * its master held `MAX_LAG_MS` ago, since a link that is up can still be far behind.
 */
export class Replicas {
  readonly client: Cluster;
  private masterPositions: Position[] = [];
  private readonly replicaPositions = new WeakMap<Redis, Position>();
  private readonly asking = new WeakSet<Redis>();
  private timer: NodeJS.Timeout | undefined;

  constructor(settings: RedisSettings) {
    this.client = createCluster(settings, (nodes: (Redis | undefined)[]) => this.choose(nodes));
  }

  get anyIsCurrent(): boolean {
    return this.client.nodes('slave').some((node) => this.isCurrent(node));
  }

  async start(): Promise<void> {
    this.timer = setInterval(() => this.poll(), POLL_MS);
    // It goes on trying, and the client of the masters reports the same fault.
    await connect(this.client).catch(() => undefined);
  }

  stop(): void {
    clearInterval(this.timer);
    this.client.disconnect();
  }

  /** ioredis draws one of those returned. It passes a node that it has lost as undefined. */
  private choose([master, ...replicas]: (Redis | undefined)[]): (Redis | undefined)[] {
    const current = replicas.filter((node) => node && this.isCurrent(node));
    if (current.length > 0) return current;
    // Another master redirects. Left to itself, ioredis might draw the replica that lags.
    return master ? [master] : this.client.nodes('master');
  }

  private isCurrent(node: Redis): boolean {
    const replica = this.replicaPositions.get(node);
    if (!replica || !isRecent(replica)) return false;
    return this.masterPositions.some(
      (master) =>
        master.streamId === replica.streamId && master.offset <= replica.offset && isRecent(master),
    );
  }

  /** Waits for no node, so that a silent one does not make the others look stale. */
  private poll(): void {
    this.masterPositions = this.masterPositions.filter(isRecent);
    for (const node of this.client.nodes()) if (!this.asking.has(node)) void this.ask(node);
  }

  private async ask(node: Redis): Promise<void> {
    this.asking.add(node);
    const askedAtMs = performance.now();
    const info = await readInfo(node, 'replication').catch(() => undefined);
    this.asking.delete(node);
    const offset = Number(info?.slave_repl_offset ?? info?.master_repl_offset);
    const position = { streamId: info?.master_replid, offset, askedAtMs };
    if (info?.role === 'master') this.masterPositions.push(position);
    if (info?.master_link_status === 'up') this.replicaPositions.set(node, position);
    else this.replicaPositions.delete(node);
  }
}

function isRecent({ askedAtMs }: Position): boolean {
  return performance.now() - askedAtMs < MAX_LAG_MS;
}
