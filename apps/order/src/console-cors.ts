import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { readSettings, setting } from '@railseat/runtime';

const PREFLIGHT_CACHE_SECONDS = 600;

/** For a console on another origin. Behind one gateway there is none, and nothing is allowed. */
export function allowConsoleOrigins(app: NestFastifyApplication): void {
  const { consoleOrigins } = readSettings({
    consoleOrigins: setting.list(setting.origin()).optional(),
  });
  if (!consoleOrigins) return;
  app.enableCors({
    origin: consoleOrigins,
    methods: ['GET', 'POST'],
    allowedHeaders: ['authorization', 'content-type', 'idempotency-key'],
    maxAge: PREFLIGHT_CACHE_SECONDS,
  });
}
