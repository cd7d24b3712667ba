import { createSigner } from 'fast-jwt';

export const DEFAULT_TOKEN_SECONDS = 24 * 3600;

export interface TokenRequest {
  readonly customer: string;
  readonly scopes?: readonly string[];
  readonly validSeconds?: number;
  /** The token lasts its time by both the real clock and the services' one. */
  readonly clockOffsetMs?: number;
}

export function mintToken(secret: string, request: TokenRequest): string {
  const {
    customer,
    scopes = [],
    validSeconds = DEFAULT_TOKEN_SECONDS,
    clockOffsetMs = 0,
  } = request;
  const exp = Math.ceil((Date.now() + Math.max(clockOffsetMs, 0)) / 1000) + validSeconds;
  const sign = createSigner({ key: secret, algorithm: 'HS256', noTimestamp: true });
  return sign({ sub: customer, exp, ...(scopes.length > 0 && { scope: scopes.join(' ') }) });
}
