import 'reflect-metadata';
import type { LoggerService, Type } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import { isRefusal } from '@railseat/contracts';
import { log, readSettings, SettingsError } from '@railseat/runtime';
import type { FastifyError, FastifyInstance, FastifyReply } from 'fastify';
import { collectDefaultMetrics } from 'prom-client';
import { z } from 'zod';
import { enforceAccess } from './access';
import { RateLimits } from './admission/rate-limits';
import { serveOpenApi } from './openapi';
import { prepareProblem, ProblemFilter, refusalOf, sendProblem } from './problems';
import { measureRequests } from './request-metrics';
import { RequestPipe } from './validation';

export interface ServeOptions {
  readonly title: string;
  readonly port: number;
  /** Runs before the service listens, to add transports or parsers. */
  readonly prepare?: (app: NestFastifyApplication, host: string) => void | Promise<void>;
}

export const DEFAULT_BODY_LIMIT_BYTES = 64 * 1024;
const MAX_PATH_PARAMETER_LENGTH = 1024;
const REQUEST_TIMEOUT_MS = 120_000;
/** Node's own 511 would have the kernel drop the connections of a burst. */
const CONNECTION_BACKLOG = 4096;
const EVENT_LOOP_SAMPLE_MS = 100;

const nestLogger: LoggerService = {
  log: (message: unknown) => log.debug(message),
  warn: (message: unknown) => log.warn(message),
  error: (message: unknown) => {
    // `runMain` reports these, without a stack trace.
    if (!(message instanceof SettingsError)) log.error(message);
  },
};

export async function serve(module: Type, { title, port, prepare }: ServeOptions): Promise<void> {
  const { host } = readSettings({ host: z.string().default('127.0.0.1') });
  const adapter = new FastifyAdapter({
    bodyLimit: DEFAULT_BODY_LIMIT_BYTES,
    requestTimeout: REQUEST_TIMEOUT_MS,
    // A request that arrives during the drain is served. Fastify's own 503 has no `Retry-After`.
    return503OnClosing: false,
    // No route has Nest middleware, whose hook would run for every request.
    skipMiddie: true,
    routerOptions: { maxParamLength: MAX_PATH_PARAMETER_LENGTH },
    frameworkErrors: (error: FastifyError, _: unknown, reply: FastifyReply) =>
      sendProblem(reply, refusalOf(error)),
  });
  const fastify = adapter.getInstance<FastifyInstance>();
  enforceAccess(fastify, () => app.get(RateLimits));
  measureRequests(fastify);
  acceptJsonOnly(fastify);
  // The one place where a refusal that a controller returns becomes HTTP.
  fastify.addHook('preSerialization', (_, reply, payload, done) => {
    done(null, isRefusal(payload) ? prepareProblem(reply, payload) : payload);
  });

  const app = await NestFactory.create<NestFastifyApplication>(module, adapter, {
    abortOnError: false,
    bodyParser: false,
    logger: nestLogger,
  });
  app.useGlobalFilters(new ProblemFilter()).useGlobalPipes(new RequestPipe());
  app.enableShutdownHooks(['SIGTERM', 'SIGINT'], { useProcessExit: true });
  serveOpenApi(app, title);
  collectDefaultMetrics({ eventLoopMonitoringPrecision: EVENT_LOOP_SAMPLE_MS });
  await prepare?.(app, host);
  await app.listen({ port, host, backlog: CONNECTION_BACKLOG });
  log.info(`${title} listens on ${host}:${port}`);
}

/** An empty body is no body: many clients label every POST as JSON. */
function acceptJsonOnly(fastify: FastifyInstance): void {
  const parseJson = fastify.getDefaultJsonParser('error', 'error');
  fastify.removeAllContentTypeParsers();
  fastify.addContentTypeParser<string>(
    'application/json',
    { parseAs: 'string' },
    (request, text, done) => {
      if (text === '') done(null, undefined);
      else void parseJson(request, text, done);
    },
  );
}
