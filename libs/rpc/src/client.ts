import { ClientTCP } from '@nestjs/microservices';
import { readTlsSettings, Unavailable, withDeadline } from '@railseat/runtime';
import { setTimeout as pause } from 'node:timers/promises';
import { firstValueFrom } from 'rxjs';
import { type Envelope, PromptSocket, rpcSecret } from './wire';

const CALL_TIMEOUT_MS = 5000;
const PING_PAUSE_MS = 250;

/**
 * Calls one copy of a service, with a deadline. Every failure is `Unavailable`. After a call has
 * timed out, the others fail at once until the copy answers a ping, so that they can go elsewhere.
 */
export class RpcClient {
  private readonly secret = rpcSecret();
  private readonly transport: ClientTCP;
  private isSilent = false;
  private closed = false;

  constructor(
    private readonly service: string,
    address: string,
  ) {
    const { hostname, port } = new URL(`tcp://${address}`);
    const host = hostname.replace(/^\[|\]$/g, '');
    this.transport = new ClientTCP({
      host,
      port: Number(port),
      tlsOptions: readTlsSettings('rpc'),
      socketClass: PromptSocket,
    });
  }

  async call<Reply>(pattern: string, body: unknown): Promise<Reply> {
    const message = `The ${this.service} service is unavailable`;
    if (this.isSilent) throw new Unavailable(message);
    try {
      return await this.send<Reply>(pattern, body);
    } catch (cause) {
      if (cause instanceof Unavailable) void this.awaitPing();
      throw new Unavailable(message, { cause });
    }
  }

  close(): void {
    this.closed = true;
    this.transport.close();
  }

  /** A circuit breaker would try a real call instead, and keep all others waiting for that one. */
  private async awaitPing(): Promise<void> {
    if (this.isSilent) return;
    this.isSilent = true;
    while (!this.closed) {
      try {
        await this.send('ping', null);
        break;
      } catch {
        await pause(PING_PAUSE_MS, undefined, { ref: false });
      }
    }
    this.isSilent = false;
  }

  private async send<Reply>(pattern: string, body: unknown): Promise<Reply> {
    const envelope: Envelope<unknown> = { secret: this.secret, body };
    const reply = firstValueFrom(this.transport.send<Reply>(pattern, envelope));
    try {
      return await withDeadline(this.service, CALL_TIMEOUT_MS, reply);
    } catch (error) {
      // A silent connection may be half open. The next call makes a new one.
      if (error instanceof Unavailable) this.transport.close();
      throw error;
    }
  }
}
