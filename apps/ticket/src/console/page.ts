import { fastifyStatic } from '@fastify/static';
import type { FastifyInstance } from 'fastify';
import { join } from 'node:path';

const BUILT_CONSOLE = join(__dirname, '../../../console');

/** Serves the console at `/`. It may call its own origin and `otherOrigins`, and nothing else. */
export function servePage(fastify: FastifyInstance, otherOrigins: readonly string[]): void {
  const policy = [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    ["connect-src 'self'", ...otherOrigins].join(' '),
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'self'",
    "require-trusted-types-for 'script'",
  ].join('; ');
  // In a scope of its own, so that the API's routes do not pay for the hook.
  void fastify.register(async (scope) => {
    scope.addHook('onRequest', (_, reply, done) => {
      void reply.headers({
        'content-security-policy': policy,
        'referrer-policy': 'no-referrer',
        'x-content-type-options': 'nosniff',
      });
      done();
    });
    await scope.register(fastifyStatic, {
      root: BUILT_CONSOLE,
      wildcard: false,
      decorateReply: false,
    });
  });
}
