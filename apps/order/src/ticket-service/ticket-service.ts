import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import type {
  HoldDecision,
  HoldRequest,
  HoldView,
  Refusal,
  TicketCall,
  TicketReply,
  TicketRequest,
} from '@railseat/contracts';
import { HOLDS_PER_BATCH } from '@railseat/contracts';
import { RpcClient } from '@railseat/rpc';
import { Batcher, readSettings, registerHealthCheck, setting } from '@railseat/runtime';
import { crc32 } from 'node:zlib';
import { z } from 'zod';

interface Lane {
  readonly holds: Batcher<HoldRequest, HoldView | Refusal>;
  readonly decisions: Batcher<HoldDecision, HoldView | Refusal>;
}

/** With more than one, `ticket` has its next batch while this process is busy. */
const HOLD_CALLS_IN_FLIGHT = 2;

const address = z.string().regex(/^(\[[\da-f:]+\]|[\w.-]+):\d{1,5}$/i, 'must be host:port');

/**
 * Calls the copies of `ticket`. A run's work goes to one copy, so that copies seldom wait for each
 * other's locks, and on to the next copy when that one fails.
 */
@Injectable()
export class TicketService implements OnApplicationShutdown {
  private readonly clients: readonly RpcClient[];
  private readonly lanes: readonly Lane[];

  constructor() {
    const { ticketRpc } = readSettings({
      ticketRpc: setting.list(address).default(['127.0.0.1:3011']),
    });
    this.clients = ticketRpc.map((copy) => new RpcClient('ticket', copy));
    this.lanes = this.clients.map((_, copy) => ({
      holds: new Batcher({
        name: 'hold calls',
        maxBatch: HOLDS_PER_BATCH,
        maxInFlight: HOLD_CALLS_IN_FLIGHT,
        run: (items) => this.call('holds.create', items, copy),
      }),
      decisions: new Batcher({
        name: 'decision calls',
        run: (items) => this.call('holds.decide', items, copy),
      }),
    }));
    registerHealthCheck({ name: 'ticket', essential: true, probe: () => this.call('ping', null) });
  }

  createHold(request: HoldRequest): Promise<HoldView | Refusal> {
    return this.laneOf(request.runId).holds.submit(request);
  }

  decide(decision: HoldDecision): Promise<HoldView | Refusal> {
    return this.laneOf(decision.runId).decisions.submit(decision);
  }

  async call<Call extends TicketCall>(
    pattern: Call,
    body: TicketRequest<Call>,
    firstCopy = 0,
  ): Promise<TicketReply<Call>> {
    let failure: unknown;
    for (const client of [...this.clients.slice(firstCopy), ...this.clients.slice(0, firstCopy)]) {
      try {
        return await client.call<TicketReply<Call>>(pattern, body);
      } catch (error) {
        failure = error;
      }
    }
    throw failure;
  }

  onApplicationShutdown(): void {
    for (const client of this.clients) client.close();
  }

  private laneOf(runId: string): Lane {
    return this.lanes[crc32(runId) % this.lanes.length] as Lane;
  }
}
