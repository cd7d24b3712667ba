import { type ArgumentsHost, Catch, type ExceptionFilter, HttpException } from '@nestjs/common';
import {
  type Problem,
  type ProblemCode,
  problemOf,
  type Refusal,
  refuse,
} from '@railseat/contracts';
import { log, Unavailable } from '@railseat/runtime';
import type { FastifyError, FastifyReply } from 'fastify';

/** For pipes and parameter decorators. A controller returns its refusal instead. */
export class RefusalException extends Error {
  constructor(readonly refusal: Refusal) {
    super(refusal.detail);
  }
}

const RETRY_AFTER_SECONDS = 1;

/** Sets the status and headers that a refusal is sent with, and gives its body. */
export function prepareProblem(reply: FastifyReply, refusal: Refusal): Problem {
  const problem = problemOf(refusal);
  void reply.code(problem.status).headers(headersOf(refusal, problem));
  return problem;
}

export function headersOf(refusal: Refusal, { status }: Problem): Record<string, string> {
  const headers: Record<string, string> = {
    'content-type': 'application/problem+json; charset=utf-8',
  };
  if (status === 401) headers['www-authenticate'] = 'Bearer';
  if (status === 429 || status === 503) {
    headers['retry-after'] = String(refusal.retryAfterSeconds ?? RETRY_AFTER_SECONDS);
  }
  return headers;
}

export function sendProblem(reply: FastifyReply, refusal: Refusal): void {
  void reply.send(JSON.stringify(prepareProblem(reply, refusal)));
}

const CODE_BY_STATUS: Readonly<Record<number, ProblemCode>> = {
  404: 'not-found',
  413: 'too-large',
  415: 'unsupported-media-type',
};

/** What to tell the caller about an error. A bug is logged, and its message is kept back. */
export function refusalOf(error: unknown): Refusal {
  if (error instanceof RefusalException) return error.refusal;
  if (error instanceof Unavailable) return refuse('unavailable', error.message);
  if (error instanceof Error) {
    const status =
      error instanceof HttpException ? error.getStatus() : (error as FastifyError).statusCode;
    if (status && status < 500) {
      return refuse(CODE_BY_STATUS[status] ?? 'bad-request', error.message);
    }
  }
  log.error({ err: error }, 'A request failed');
  return refuse('internal', 'The request failed. The cause is in the service log.');
}

@Catch()
export class ProblemFilter implements ExceptionFilter {
  catch(error: unknown, host: ArgumentsHost): void {
    sendProblem(host.switchToHttp().getResponse<FastifyReply>(), refusalOf(error));
  }
}
