import { ClientTCP } from '@nestjs/microservices';
import { readTlsSettings, Unavailable, withDeadline } from '@railseat/runtime';
import { circuitBreaker, ConsecutiveBreaker, handleAll } from 'cockatiel';
import { firstValueFrom } from 'rxjs';
import { type Envelope, PromptSocket, rpcSecret } from './wire';

const CALL_TIMEOUT_MS = 5000;
const FAILURES_TO_OPEN = 2;
const REOPEN_AFTER_MS = 500;

/** Calls one copy of a service, with a deadline. Every failure is `Unavailable`. */
export class RpcClient {
  private readonly secret = rpcSecret();
  private readonly transport: ClientTCP;
  private readonly breaker = circuitBreaker(handleAll, {
    breaker: new ConsecutiveBreaker(FAILURES_TO_OPEN),
    halfOpenAfter: REOPEN_AFTER_MS,
  });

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
    try {
      return await this.breaker.execute(() => this.send<Reply>(pattern, body));
    } catch (cause) {
      throw new Unavailable(`The ${this.service} service is unavailable`, { cause });
    }
  }

  close(): void {
    this.transport.close();
  }

  private async send<Reply>(pattern: string, body: unknown): Promise<Reply> {
    const envelope: Envelope<unknown> = { secret: this.secret, body };
    const reply = firstValueFrom(this.transport.send<Reply>(pattern, envelope));
    try {
      return await withDeadline(this.service, CALL_TIMEOUT_MS, reply);
    } catch (error) {
      // A silent connection may be half open. The next call makes a new one.
      if (error instanceof Unavailable) this.close();
      throw error;
    }
  }
}
