const TRANSIENT_CODES = new Set([
  'ECONNREFUSED',
  'ECONNRESET',
  'EHOSTUNREACH',
  'ENETUNREACH',
  'ENOENT',
  'ENOTFOUND',
  'EAI_AGAIN',
  'EPIPE',
  'ETIMEDOUT',
  'PROTOCOL_CONNECTION_LOST',
  'ER_CLIENT_INTERACTION_TIMEOUT',
  'ER_CON_COUNT_ERROR',
  'ER_LOCK_DEADLOCK',
  'ER_LOCK_WAIT_TIMEOUT',
  'ER_OPTION_PREVENTS_STATEMENT',
  'ER_QUERY_INTERRUPTED',
  'ER_SERVER_SHUTDOWN',
]);

interface DriverError extends Error {
  readonly code?: string;
  readonly fatal?: boolean;
}

export function errorCodeOf(error: unknown): string | undefined {
  return (error as DriverError | undefined)?.code;
}

export function isTransient(error: unknown): boolean {
  const code = errorCodeOf(error);
  // mysql2 gives no code to a query on a connection that has just closed.
  return code ? TRANSIENT_CODES.has(code) : (error as DriverError | undefined)?.fatal === true;
}
