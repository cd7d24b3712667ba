import { createParamDecorator } from '@nestjs/common';
import { type Caller, idempotencyKeyOf, RefusalException } from '@railseat/http';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { invalidField } from './targets';

export interface ActionCall {
  readonly by: string;
  /** Undefined for a dry run. */
  readonly key?: string;
  readonly reply: FastifyReply;
}

type AdminRequest = FastifyRequest<{ Querystring: { dryRun?: unknown } }> & { caller: Caller };

export const CurrentCall = createParamDecorator((_, context): ActionCall => {
  const http = context.switchToHttp();
  const request = http.getRequest<AdminRequest>();
  const { dryRun = 'false' } = request.query;
  // A dry run that is mistyped must not be taken for the real thing.
  if (dryRun !== 'true' && dryRun !== 'false') {
    throw new RefusalException(invalidField('dryRun', 'must be true or false'));
  }
  const key = dryRun === 'true' ? undefined : idempotencyKeyOf(request);
  return { by: request.caller.id, key, reply: http.getResponse<FastifyReply>() };
});
