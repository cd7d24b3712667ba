import { createSigner } from 'fast-jwt';

export const DEFAULT_TOKEN_SECONDS = 24 * 3600;

export interface TokenRequest {
  readonly customer: string;
  readonly scopes?: readonly string[];
  readonly validSeconds?: number;
}

/** Tokens expire by the real clock, whatever the services' clock says. */
export function mintToken(secret: string, request: TokenRequest): string {
  const { customer, scopes = [], validSeconds = DEFAULT_TOKEN_SECONDS } = request;
  const sign = createSigner({
    key: secret,
    algorithm: 'HS256',
    expiresIn: validSeconds * 1000,
    iss: process.env.RAILSEAT_JWT_ISSUER,
    aud: process.env.RAILSEAT_JWT_AUDIENCE,
  });
  return sign({ sub: customer, ...(scopes.length > 0 && { scope: scopes.join(' ') }) });
}
