import { setTimeout as delay } from 'node:timers/promises';
import type { Answer, CallOptions } from '../../support';
import type { Call, Operation } from '../checker/evidence';
import type { Rig } from '../rig/rig';

const RETRY_PAUSE_MS = 200;
const NO_ANSWER_MS = 60_000;

export interface Request extends CallOptions {
  operation: Operation;
  /** Whose order it is about, even if the caller is the payment gateway. */
  actor: string;
  method: string;
  path: string;
  body?: any;
  orderId?: string;
  /** Sends it as a Kafka command. */
  overKafka?: boolean;
}

/** Makes calls as a careful client does, and writes down what it was told. */
export class History {
  readonly calls: Call[] = [];
  /** While set, an order whose outcome is unknown is not asked for again. */
  impatient = false;
  closed = false;
  private turn = 0;

  constructor(private readonly rig: Rig) {}

  /** Repeats the same request, to one copy after another, until its outcome is known. */
  async call(request: Request): Promise<Call> {
    const { operation, actor, orderId, key, body, overKafka } = request;
    const call: Call = {
      operation,
      actor,
      orderId,
      key,
      request: body,
      overKafka,
      startMs: this.rig.stack.now(),
      endMs: Infinity,
      attempts: [],
      outcome: 'unknown',
    };
    this.calls.push(call);
    while (!this.closed) {
      const startMs = Date.now();
      const answer = await this.send(request);
      const { status = 0, headers } = answer ?? {};
      const hasRetryAfter = headers?.['retry-after'] !== undefined;
      call.attempts.push({ status, hasRetryAfter, tookMs: Date.now() - startMs });
      if (answer && status < 500 && status !== 429) {
        const outcome = status < 300 ? 'succeeded' : 'refused';
        return Object.assign(call, { outcome, answer: answer.body, endMs: this.rig.stack.now() });
      }
      if (operation === 'search' || (operation === 'order' && this.impatient)) break;
      await delay(RETRY_PAUSE_MS);
    }
    return call;
  }

  succeeded(operation: Operation, sinceMs = 0) {
    return this.calls.filter(
      (call) =>
        call.operation === operation && call.outcome === 'succeeded' && call.startMs >= sinceMs,
    );
  }

  /** Gives undefined if the connection fails or stays silent. */
  private async send(request: Request): Promise<Answer | undefined> {
    if (request.overKafka) return this.rig.commands.send(request);
    const { method, path, body } = request;
    const copies = this.rig.copiesOf(/^\/v1\/(orders|waitlist)/.test(path) ? 'order' : 'ticket');
    const client = this.rig.http(copies[this.turn++ % copies.length]!);
    return Promise.race([
      client.call(method, path, body, request).catch(() => undefined),
      delay(NO_ANSWER_MS, undefined, { ref: false }),
    ]);
  }
}
