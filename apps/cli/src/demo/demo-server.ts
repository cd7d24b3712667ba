import { fastifyCors } from '@fastify/cors';
import { type OrderView, problemOf, type Refusal, refuse } from '@railseat/contracts';
import { fastify, type FastifyReply } from 'fastify';
import { z } from 'zod';
import { ProblemError } from '../api-client';
import type { Target } from '../target';

const visitSchema = z.object({ visitor: z.hex().length(32) });
const purchaseSchema = z.object({ token: z.jwt(), orderId: z.string().regex(/^[\w-]{1,64}$/) });

/**
 * Stands in, under `dev`, for a login and a payment provider. It answers only the console's
 * origins, which a page on a rebound name does not have, and gives out no token that has a scope.
 */
export async function startDemoServer(
  target: Target,
  url: URL,
  consoleOrigins: string[],
): Promise<void> {
  const server = fastify();
  server.addHook('onRequest', (request, reply, done) => {
    if (consoleOrigins.includes(request.headers.origin ?? '')) done();
    else sendRefusal(reply, refuse('forbidden', 'Only the console may call this'));
  });
  await server.register(fastifyCors, { origin: consoleOrigins, methods: 'POST' });
  server.setErrorHandler((error: Error, _, reply) => {
    if (error instanceof ProblemError) void reply.code(error.problem.status).send(error.problem);
    else if (error instanceof z.ZodError || 'statusCode' in error) {
      sendRefusal(reply, refuse('bad-request', error.message));
    } else sendRefusal(reply, refuse('unavailable', error.message));
  });

  server.post('/token', ({ body }) => {
    const { visitor } = visitSchema.parse(body);
    return { token: target.mint({ customer: `visitor-${visitor}` }) };
  });
  server.post('/payment', ({ body }) => pay(target, purchaseSchema.parse(body)));
  await server.listen({ host: url.hostname, port: Number(url.port) });
  // It has nothing to drain, so it ends with the process.
  server.server.unref().on('connection', (socket) => socket.unref());
}

/** The order is read with the customer's own token, so that nobody pays for another's. */
async function pay(
  target: Target,
  { token, orderId }: z.infer<typeof purchaseSchema>,
): Promise<OrderView> {
  const { total } = await target.order.get<OrderView>(`/v1/orders/${orderId}`, { token });
  return target.order.post(`/v1/orders/${orderId}/payments`, {
    token: target.mint({ customer: 'demo-payments', scopes: ['payments'] }),
    json: { paymentId: `demo-${orderId}`, amount: total },
  });
}

function sendRefusal(reply: FastifyReply, refusal: Refusal): void {
  const problem = problemOf(refusal);
  void reply.code(problem.status).send(problem);
}
