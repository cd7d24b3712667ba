import { Global, Injectable, Module } from '@nestjs/common';
import { type Refusal, refuse } from '@railseat/contracts';
import { RedisLink, RedisModule } from '@railseat/redis';
import { readSettings, setting } from '@railseat/runtime';
import type { IncomingMessage } from 'node:http';
import { ClientAddresses } from './client-address';
import { SharedLimit } from './shared-limit';

const MAX_LIMIT = 1e9;
const MAX_WINDOW_SECONDS = 86_400;

/** Each check counts the request, and gives a refusal if it is one too many. None waits. */
@Injectable()
export class RateLimits {
  private readonly addresses = new ClientAddresses();
  private readonly byAddress: SharedLimit;
  private readonly byCustomer: SharedLimit;

  constructor(redis: RedisLink) {
    const { ratePerAddress, ratePerCustomer, rateWindowSeconds } = readSettings({
      ratePerAddress: setting.integer(0, MAX_LIMIT).default(5000),
      ratePerCustomer: setting.integer(0, MAX_LIMIT).default(1000),
      rateWindowSeconds: setting.integer(1, MAX_WINDOW_SECONDS).default(10),
    });
    this.byAddress = new SharedLimit(redis, 'address', ratePerAddress, rateWindowSeconds);
    this.byCustomer = new SharedLimit(redis, 'customer', ratePerCustomer, rateWindowSeconds);
  }

  /** Routes are checked already. This is for a request that is answered before it reaches one. */
  checkAddress(request: IncomingMessage): Refusal | undefined {
    const network = this.addresses.networkOf(request);
    return network === undefined ? undefined : limited('address', this.byAddress.take(network));
  }

  checkCustomer(customerId: string): Refusal | undefined {
    return limited('customer', this.byCustomer.take(customerId));
  }
}

function limited(who: string, retryAfterSeconds: number): Refusal | undefined {
  if (retryAfterSeconds === 0) return undefined;
  return refuse('rate-limited', `This ${who} has sent too many requests`, { retryAfterSeconds });
}

@Global()
@Module({ imports: [RedisModule], providers: [RateLimits], exports: [RateLimits] })
export class RateLimitsModule {}
