import { readSettings, setting, SettingsError, Unavailable } from '@railseat/runtime';
import { createVerifier } from 'fast-jwt';
import { createRemoteJWKSet, errors, jwtVerify, type JWTVerifyGetKey } from 'jose';
import { z } from 'zod';

export interface Caller {
  /** The token's subject: the customer, or whoever acts with a scope. */
  readonly id: string;
  readonly scopes: readonly string[];
}

type Claims = Readonly<Record<string, unknown>>;

/** Gives undefined for a token that is not valid. */
export type TokenVerifier = (token: string) => Promise<Caller | undefined>;

export const MAX_CALLER_ID_LENGTH = 128;
/** Joins an agency's id to that of its customer. No id may hold it, so none can pass for such a pair. */
export const AGENCY_SEPARATOR = '>';
export const CALLER_ID = new RegExp(
  `^[^${AGENCY_SEPARATOR}\\p{Cc}\\p{Cs}]{1,${MAX_CALLER_ID_LENGTH}}$`,
  'u',
);

export function createTokenVerifier(env: NodeJS.ProcessEnv = process.env): TokenVerifier {
  const { jwtSecret, jwksUrl, jwtIssuer, jwtAudience } = readSettings(
    {
      jwtSecret: setting.secret().optional(),
      jwksUrl: z.url({ protocol: /^https?$/ }).optional(),
      jwtIssuer: z.string().optional(),
      jwtAudience: z.string().optional(),
    },
    env,
  );
  let claimsOf: ClaimsReader;
  if (jwtSecret && !jwksUrl) claimsOf = bySecret(jwtSecret);
  else if (jwksUrl && !jwtSecret) claimsOf = byKeySet(jwksUrl);
  else throw new SettingsError('Set one of RAILSEAT_JWT_SECRET and RAILSEAT_JWKS_URL');

  return async (token) => {
    const { sub, scope, iss, aud } = (await claimsOf(token)) ?? {};
    if (typeof sub !== 'string' || !CALLER_ID.test(sub)) return undefined;
    if (jwtIssuer && iss !== jwtIssuer) return undefined;
    if (jwtAudience && ![aud].flat().includes(jwtAudience)) return undefined;
    return { id: sub, scopes: typeof scope === 'string' ? scope.split(' ') : [] };
  };
}

type ClaimsReader = (token: string) => Claims | undefined | Promise<Claims | undefined>;

/** fast-jwt checks an HMAC synchronously, several times faster than jose's WebCrypto. */
function bySecret(secret: string): ClaimsReader {
  const verify = createVerifier({ key: secret, algorithms: ['HS256'] });
  return (token) => {
    try {
      return verify(token) as Claims;
    } catch {
      return undefined;
    }
  };
}

function byKeySet(url: string): ClaimsReader {
  const keySet = createRemoteJWKSet(new URL(url));
  const keyOf: JWTVerifyGetKey = (header, token) =>
    keySet(header, token).catch((error: unknown) => {
      if (TOKEN_FAULTS.some((fault) => error instanceof fault)) throw error;
      throw new Unavailable('The signing keys cannot be fetched', { cause: error });
    });
  return async (token) => {
    try {
      return (await jwtVerify(token, keyOf)).payload;
    } catch (error) {
      if (error instanceof Unavailable) throw error;
      return undefined;
    }
  };
}

/** Failures to find a key that are the token's fault, not the key server's. */
const TOKEN_FAULTS = [
  errors.JWKSNoMatchingKey,
  errors.JWKSMultipleMatchingKeys,
  errors.JOSENotSupported,
];
