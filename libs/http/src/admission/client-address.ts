import proxyAddr from '@fastify/proxy-addr';
import { readSettings, setting } from '@railseat/runtime';
import ipaddr from 'ipaddr.js';
import { LRUCache } from 'lru-cache';
import type { IncomingMessage } from 'node:http';
import { z } from 'zod';

interface Address {
  readonly isProxy: boolean;
  readonly isExempt: boolean;
  /** Undefined for text that is no address. */
  readonly network: string | undefined;
}

const MAX_REMEMBERED = 20_000;
const MAX_ADDRESS_LENGTH = 64;
/** A /56, which is what a household is usually given. */
const IPV6_PREFIX_BYTES = 7;
const NO_ADDRESS: Address = { isProxy: false, isExempt: false, network: undefined };

const ranges = setting
  .list(z.string())
  .default([])
  .transform((list, context) => {
    try {
      return proxyAddr.compile(list);
    } catch (error) {
      context.addIssue((error as Error).message);
      return () => false;
    }
  });

/** Tells whose request it is. `X-Forwarded-For` counts only as far as trusted proxies wrote it. */
export class ClientAddresses {
  private readonly known: LRUCache<string, Address>;

  constructor(env: NodeJS.ProcessEnv = process.env) {
    const { trustedProxies, rateExemptAddresses } = readSettings(
      { trustedProxies: ranges, rateExemptAddresses: ranges },
      env,
    );
    this.known = new LRUCache({
      max: MAX_REMEMBERED,
      memoMethod: (text) => ({
        isProxy: trustedProxies(text, 0),
        isExempt: rateExemptAddresses(text, 0),
        network: networkOf(text),
      }),
    });
  }

  /** The IPv4 address or IPv6 prefix to count the request against, or undefined if it is exempt. */
  networkOf(request: IncomingMessage): string | undefined {
    const peer = this.describe(request.socket.remoteAddress);
    const client = peer.isProxy
      ? this.describe(proxyAddr(request, (hop) => this.describe(hop).isProxy))
      : peer;
    const { isExempt, network = 'unknown' } = client.network ? client : peer;
    return isExempt ? undefined : network;
  }

  private describe(text: string | undefined): Address {
    return text && text.length <= MAX_ADDRESS_LENGTH ? this.known.memo(text) : NO_ADDRESS;
  }
}

function networkOf(text: string): string | undefined {
  if (!ipaddr.isValid(text)) return undefined;
  const address = ipaddr.process(text);
  if (address.kind() === 'ipv4') return address.toString();
  return Buffer.from(address.toByteArray()).toString('hex', 0, IPV6_PREFIX_BYTES);
}
