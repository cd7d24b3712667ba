import { problemOf, refuse } from '@railseat/contracts';
import { Batcher, readSettings, setting } from '@railseat/runtime';
import type { FastifyReply, onRequestHookHandler, RouteHandlerMethod } from 'fastify';
import type { ServerResponse } from 'node:http';
import { Counter } from 'prom-client';
import { headersOf, sendProblem } from '../problems';
import type { Shortcut } from '../shortcut';
import { Gate } from './gate';

const MAX_SETTING = 100_000;
/**
 * An order takes a dozen turns of the event loop. If each turn refused all who were waiting, and so
 * had them all come again, turns would grow long and orders starve.
 */
const REFUSALS_PER_TURN = 32;
const OVERLOADED = refuse('unavailable', 'The service is overloaded');

const shedRequests = new Counter({
  name: 'railseat_shed_requests_total',
  help: 'Requests refused because the service was overloaded',
});

/** Puts routes behind one gate. */
export class Shedding {
  private readonly gate = new Gate(
    readSettings({
      maxInFlight: setting.integer(1, MAX_SETTING).default(512),
      maxBurst: setting.integer(1, MAX_SETTING).default(2500),
    }),
  );

  /** Refuses POSTs to these ordinary routes with ready bytes, at half of what Fastify costs. */
  shortcut(postUrls: ReadonlySet<string>): Shortcut {
    const problem = problemOf(OVERLOADED);
    const body = JSON.stringify(problem);
    const headers = {
      ...headersOf(OVERLOADED, problem),
      'content-length': Buffer.byteLength(body),
    };
    const turns = new Batcher({
      name: 'refusals',
      maxBatch: REFUSALS_PER_TURN,
      run: (responses: ServerResponse[]) => Promise.resolve(responses),
    });
    return ({ method, url = '', headers: { origin } }, response, route) => {
      // A browser on another origin needs the headers that a hook adds.
      if (origin || method !== 'POST' || !postUrls.has(url) || !this.gate.turnsAway(false)) {
        route();
        return;
      }
      shedRequests.inc();
      const send = (): void => void response.writeHead(problem.status, headers).end(body);
      turns.submit(response).then(send, send);
    };
  }

  /** Refuses before any work is spent on the token or the body. */
  earlyCheck(isUrgent: boolean): onRequestHookHandler {
    return (_, reply, done) => {
      if (this.gate.turnsAway(isUrgent)) shed(reply);
      else done();
    };
  }

  /** A place is taken for the handler alone, so a client that sends or reads slowly holds none. */
  around(handler: RouteHandlerMethod, isUrgent: boolean): RouteHandlerMethod {
    const { gate } = this;
    return async function (request, reply) {
      const entry = gate.enter(isUrgent);
      if (entry !== true && !(await entry)) {
        shed(reply);
        return reply;
      }
      try {
        return await handler.call(this, request, reply);
      } finally {
        gate.leave();
      }
    };
  }
}

function shed(reply: FastifyReply): void {
  shedRequests.inc();
  sendProblem(reply, OVERLOADED);
}
