import type { FastifyInstance } from 'fastify';
import { Histogram } from 'prom-client';

const durations = new Histogram({
  name: 'railseat_http_request_seconds',
  help: 'Time to answer, by route and status',
  labelNames: ['route', 'status'],
  buckets: [0.005, 0.025, 0.1, 0.25, 1, 5],
});

/** A route's label is its pattern, so that no caller can add to the number of series. */
export function measureRequests(fastify: FastifyInstance): void {
  fastify.addHook('onRoute', (options) => {
    if (!options.url.startsWith('/v1/')) return;
    const route = `${String(options.method)} ${options.url}`;
    options.onResponse = (_, reply, done) => {
      durations.observe({ route, status: reply.statusCode }, reply.elapsedTime / 1000);
      done();
    };
  });
}
