import { z } from 'zod';

/** Every problem code, with its HTTP status and title. */
export const PROBLEMS = {
  'bad-request': { status: 400, title: 'The request cannot be read' },
  'idempotency-key-missing': { status: 400, title: 'An Idempotency-Key header is required' },
  unauthenticated: { status: 401, title: 'A valid token is required' },
  forbidden: { status: 403, title: 'The token lacks a scope' },
  'not-found': { status: 404, title: 'Not found' },
  'sold-out': { status: 409, title: 'Sold out' },
  'not-on-sale': { status: 409, title: 'Not on sale' },
  'wish-unmet': { status: 409, title: 'No free seat meets a required wish' },
  'price-changed': { status: 409, title: 'The total is not the expected one' },
  'journey-conflict': { status: 409, title: 'A passenger has another ticket for this time' },
  'unpaid-limit': { status: 409, title: 'Too many unpaid orders' },
  'cancellation-limit': { status: 409, title: 'Too many cancellations today' },
  'ticket-not-issued': { status: 409, title: 'The ticket is not issued' },
  'too-late': { status: 409, title: 'The train is leaving or has left' },
  'already-changed': { status: 409, title: 'The ticket has been changed once' },
  'change-pending': { status: 409, title: 'A change of the ticket is waiting for payment' },
  'seats-available': { status: 409, title: 'The seats can be ordered now' },
  'waitlist-limit': { status: 409, title: 'Too many waitlist entries' },
  'order-closed': { status: 409, title: 'The order is closed' },
  'already-paid': { status: 409, title: 'The order is already paid' },
  'amount-mismatch': { status: 409, title: 'The amount is not what is due' },
  'strands-tickets': { status: 409, title: 'The change would strand sold tickets' },
  'deadline-passed': { status: 409, title: 'The request waited too long' },
  'refund-settled': { status: 409, title: 'The refund has already succeeded' },
  'seats-sold': { status: 409, title: 'Tickets have these seats' },
  'unseats-passengers': { status: 409, title: 'Some passengers would have no seat' },
  'run-cancelled': { status: 409, title: 'The run is cancelled' },
  'in-use': { status: 409, title: 'Trains depend on it' },
  'too-large': { status: 413, title: 'The request is too large' },
  'unsupported-media-type': { status: 415, title: 'The content type is not supported' },
  'invalid-request': { status: 422, title: 'The request is not valid' },
  'idempotency-key-reused': { status: 422, title: 'The key was used for another request' },
  'rate-limited': { status: 429, title: 'Too many requests' },
  internal: { status: 500, title: 'Internal error' },
  unavailable: { status: 503, title: 'Try again shortly' },
} as const;

export type ProblemCode = keyof typeof PROBLEMS;

export interface FieldError {
  /** A JSON Pointer into the body, or `/name` for a query parameter or header. */
  readonly pointer: string;
  readonly detail: string;
}

/** A "no" that is an ordinary outcome. Further members are passed on to the caller. */
export interface Refusal {
  readonly refused: ProblemCode;
  readonly detail: string;
  readonly errors?: readonly FieldError[];
  readonly retryAfterSeconds?: number;
  readonly [member: string]: unknown;
}

/** RFC 9457. */
export interface Problem {
  readonly type: string;
  readonly title: string;
  readonly status: number;
  readonly code: ProblemCode;
  readonly detail: string;
  readonly errors?: readonly FieldError[];
  readonly [member: string]: unknown;
}

export const problemSchema = z.looseObject({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  code: z.enum(Object.keys(PROBLEMS)),
  detail: z.string(),
  errors: z.array(z.object({ pointer: z.string(), detail: z.string() })).optional(),
});

export function refuse(
  code: ProblemCode,
  detail: string,
  members?: Readonly<Record<string, unknown>>,
): Refusal {
  return { refused: code, detail, ...members };
}

const MAX_ERRORS_IN_DETAIL = 3;

export function invalid(errors: readonly FieldError[]): Refusal {
  const first = errors.slice(0, MAX_ERRORS_IN_DETAIL);
  const detail = first.map((error) => `${error.pointer || 'body'}: ${error.detail}`).join('; ');
  return refuse('invalid-request', detail, { errors });
}

export function isRefusal(value: unknown): value is Refusal {
  return typeof value === 'object' && value !== null && 'refused' in value;
}

export function problemOf({ refused: code, ...members }: Refusal): Problem {
  return { type: `urn:railseat:problem:${code}`, ...PROBLEMS[code], code, ...members };
}

export const KEY_REUSED = refuse(
  'idempotency-key-reused',
  'This Idempotency-Key was first sent with another request',
  { errors: [{ pointer: '/Idempotency-Key', detail: 'was first sent with another request' }] },
);
