import pino from 'pino';

/** Lines are dropped beyond this, so that a stalled reader cannot fill the memory. */
const MAX_UNWRITTEN_BYTES = 16 * 1024 * 1024;

export const log = pino(
  {
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (level) => ({ level }) },
    // Drivers attach the failed statement, and its values can be passengers' names.
    redact: {
      paths: ['err.sql', 'err.query', 'err.parameters', 'err.driverError', 'err.command'],
      remove: true,
    },
  },
  // Lines gather while a write is in flight, so a batch of orders costs one. An exit flushes them.
  pino.destination({ sync: false, maxLength: MAX_UNWRITTEN_BYTES }),
);
