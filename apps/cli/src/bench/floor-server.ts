import fastify from 'fastify';

// A bare server that answers every request with the status and the number of bytes that it is given.
const [status, bytes] = process.argv.slice(2).map(Number) as [number, number];
const body = JSON.stringify('x'.repeat(Math.max(0, bytes - 2)));

process.on('disconnect', () => process.exit());
void fastify()
  .all('/v1/:resource', (_, reply) => void reply.code(status).type('application/json').send(body))
  .listen({ host: '127.0.0.1', port: 0 })
  .then((url) => process.send?.(url));
