import { createParamDecorator } from '@nestjs/common';
import { ApiHeader } from '@nestjs/swagger';
import { invalid, isRefusal, type Refusal, refuse } from '@railseat/contracts';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { RefusalException } from './problems';

/** The answer to a call that may be a repeat. */
export interface Idempotent<Body> {
  readonly body: Body | Refusal;
  readonly replayed: boolean;
}

export const MAX_IDEMPOTENCY_KEY_LENGTH = 255;

const documentHeader: ParameterDecorator = (target, method) => {
  const descriptor = method && Object.getOwnPropertyDescriptor(target, method);
  if (descriptor)
    ApiHeader({ name: 'Idempotency-Key', required: true })(target, method, descriptor);
};

/** The header's value. With `?dryRun=true` nothing is created, so it may be left out and is then empty. */
export const IdempotencyKey = createParamDecorator(
  (options: { readonly unlessDryRun: true } | undefined, context) => {
    const { headers, query } = context
      .switchToHttp()
      .getRequest<FastifyRequest<{ Querystring: { dryRun?: string } }>>();
    if (options?.unlessDryRun && query.dryRun === 'true') return '';
    return idempotencyKeyOf({ headers });
  },
  [documentHeader],
);

export function idempotencyKeyOf({ headers }: Pick<FastifyRequest, 'headers'>): string {
  const key = headers['idempotency-key'];
  if (typeof key !== 'string' || key === '') {
    const detail = 'Send an Idempotency-Key header, and the same one with every retry';
    throw new RefusalException(refuse('idempotency-key-missing', detail));
  }
  if (key.length > MAX_IDEMPOTENCY_KEY_LENGTH) {
    const detail = `must be at most ${MAX_IDEMPOTENCY_KEY_LENGTH} characters`;
    throw new RefusalException(invalid([{ pointer: '/Idempotency-Key', detail }]));
  }
  return key;
}

/** Gives the body to answer with, and marks the reply if the call was a repeat. */
export function markingReplay<Body>(
  reply: FastifyReply,
  outcome: Idempotent<Body> | Refusal,
): Body | Refusal {
  if (isRefusal(outcome)) return outcome;
  if (outcome.replayed) void reply.header('idempotent-replayed', 'true');
  return outcome.body;
}
