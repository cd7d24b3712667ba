import pino from 'pino';
import { z } from 'zod';
import { readSettings } from './settings';

const { logLevel } = readSettings({
  logLevel: z.enum(['debug', 'info', 'warn', 'error', 'silent']).default('info'),
});

export const log = pino({
  level: logLevel,
  timestamp: pino.stdTimeFunctions.isoTime,
  formatters: { level: (level) => ({ level }) },
  // Drivers attach the failed statement, and its values can be passengers' names.
  redact: {
    paths: ['err.sql', 'err.query', 'err.parameters', 'err.driverError', 'err.command'],
    remove: true,
  },
});
