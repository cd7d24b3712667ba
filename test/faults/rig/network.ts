import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { afterFile, eventually } from '../../support';

const LOOPBACK = '127.0.0.1';
const TRAP_TIMEOUT_MS = 90_000;

export type Route = 'mysql' | 'redis' | 'rpc';

/** Names one request on its way. A link that it springs on passes nothing more. */
export interface Trap {
  route: Route;
  /** The client of a server, or the `ticket` copy behind an RPC port. */
  owner: RegExp;
  /** Something that the link must have sent earlier in the same transaction. */
  after?: RegExp;
  request: RegExp;
  lose: 'request' | 'reply';
}

interface SetTrap extends Trap {
  primed: Set<Link>;
  caught?: Link;
}

/** One connection through a proxy. */
export class Link {
  /** Nothing passes, not even a close, as when a cable is cut. */
  silent = false;
  lastRequest: Buffer = Buffer.alloc(0);
  /** Goes silent instead of passing on the first reply that this accepts. */
  losesReply?: (text: string) => boolean;

  constructor(
    readonly owner: string,
    readonly route: Route,
    readonly client: Socket,
    readonly server: Socket,
  ) {}

  cut() {
    this.client.destroy();
    this.server.destroy();
  }
}

/** Loopback proxies between the services and what they call. */
export class Network {
  private readonly open = new Set<Link>();
  private readonly traps = new Set<SetTrap>();
  private readonly listeners = new Set<(link: Link, request: Buffer) => void>();

  /** Gives the port that now leads to `serverPort`. */
  async proxy(owner: string, route: Route, serverPort: number) {
    const proxy = createServer({ noDelay: true }, (client) => {
      const server = connect({ host: LOOPBACK, port: serverPort, noDelay: true });
      this.carry(new Link(owner, route, client, server));
    });
    await once(proxy.listen(0, LOOPBACK), 'listening');
    afterFile(() => {
      proxy.close();
      for (const link of this.open) link.cut();
    });
    return (proxy.address() as AddressInfo).port;
  }

  links(route: Route, owner: RegExp) {
    return [...this.open].filter((link) => link.route === route && owner.test(link.owner));
  }

  /** Waits for the trap to spring, which is the proof that its fault happened. */
  async catch(trap: Trap) {
    const set: SetTrap = { ...trap, primed: new Set() };
    this.traps.add(set);
    try {
      return await eventually(() => {
        if (set.caught?.silent) return set.caught;
        throw new Error(
          `No ${trap.route} request of ${trap.owner} matched ${trap.after ?? trap.request}`,
        );
      }, TRAP_TIMEOUT_MS);
    } finally {
      this.traps.delete(set);
    }
  }

  /** Shows each request before it is passed on, until the function that this gives is called. */
  listen(listener: (link: Link, request: Buffer) => void) {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Gives the requests that pass while `work` runs. */
  async record(route: Route, work: () => Promise<unknown>) {
    const requests: { port: number; bytes: Buffer }[] = [];
    const stop = this.listen((link, bytes) => {
      if (link.route === route) requests.push({ port: link.server.remotePort!, bytes });
    });
    await work().finally(stop);
    return requests;
  }

  /** Sends a recorded request again on a connection of its own, and waits for the reply. */
  async repeat({ port, bytes }: { port: number; bytes: Buffer }, reply: RegExp) {
    let received = '';
    const socket = connect(port, LOOPBACK).on('data', (chunk) => (received += chunk.toString()));
    socket.write(bytes);
    await eventually(() => reply.test(received)).finally(() => socket.destroy());
  }

  cutSilentLinks() {
    for (const link of this.open) if (link.silent) link.cut();
  }

  private carry(link: Link) {
    const { client, server } = link;
    this.open.add(link);
    client.on('data', (request: Buffer) => {
      if (!link.silent) this.inspect(link, request);
      if (!link.silent) server.write(request);
    });
    server.on('data', (reply: Buffer) => {
      link.silent ||= link.losesReply?.(reply.toString('latin1')) ?? false;
      if (!link.silent) client.write(reply);
    });
    for (const [end, other] of [
      [client, server],
      [server, client],
    ] as const) {
      end.on('error', () => undefined);
      end.on('close', () => {
        if (other.destroyed) this.open.delete(link);
        else if (!link.silent) other.destroySoon();
      });
    }
  }

  private inspect(link: Link, request: Buffer) {
    for (const listener of this.listeners) listener(link, request);
    for (const trap of this.traps) {
      if (trap.caught || trap.route !== link.route || !trap.owner.test(link.owner)) continue;
      const text = textOf(request);
      if (text.includes('START TRANSACTION')) trap.primed.delete(link);
      if (trap.after?.test(text) ?? true) trap.primed.add(link);
      if (!trap.primed.has(link) || !trap.request.test(text)) continue;
      trap.caught = link;
      link.lastRequest = request;
      if (trap.lose === 'request') link.silent = true;
      else link.losesReply = () => true;
    }
  }
}

/** With SQL's hex literals spelt out, since that is how JSON is sent. */
function textOf(request: Buffer) {
  const spelt = (_: string, hex: string) => `'${Buffer.from(hex, 'hex').toString('latin1')}'`;
  return request.toString('latin1').replace(/X'([\da-f]+)'/g, spelt);
}
