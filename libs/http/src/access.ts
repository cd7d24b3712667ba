import { applyDecorators, createParamDecorator } from '@nestjs/common';
import { RouteConfig } from '@nestjs/platform-fastify';
import { ApiBearerAuth } from '@nestjs/swagger';
import { invalid, refuse } from '@railseat/contracts';
import type { FastifyInstance, FastifyRequest, onRequestAsyncHookHandler } from 'fastify';
import { RefusalException } from './problems';
import {
  AGENCY_SEPARATOR,
  type Caller,
  CALLER_ID,
  createTokenVerifier,
  MAX_CALLER_ID_LENGTH,
  type TokenVerifier,
} from './tokens';

/** `customer` is any valid token. `admin` and `payments` are scopes. */
export type Audience = 'public' | 'customer' | 'admin' | 'payments';

interface RouteRules {
  readonly audience?: Audience;
  readonly bodyLimitBytes?: number;
}

type AuthenticatedRequest = FastifyRequest & { caller: Caller };

/** Says who may call a route. The token is checked before the body is read. */
export function Access(
  audience: Audience,
  limits: Pick<RouteRules, 'bodyLimitBytes'> = {},
): MethodDecorator {
  const rules = RouteConfig({ audience, ...limits } satisfies RouteRules);
  return audience === 'public' ? rules : applyDecorators(rules, ApiBearerAuth());
}

export const CurrentCaller = createParamDecorator(
  (_, context) => context.switchToHttp().getRequest<AuthenticatedRequest>().caller,
);

export function enforceAccess(fastify: FastifyInstance): void {
  let verify: TokenVerifier | undefined;
  fastify.decorateRequest('caller', null);
  fastify.addHook('onRoute', (route) => {
    const { audience, bodyLimitBytes } = (route.config ?? {}) as RouteRules;
    if (!audience && route.url.startsWith('/v1/')) {
      throw new Error(`${route.url} does not declare its @Access`);
    }
    if (bodyLimitBytes) route.bodyLimit = bodyLimitBytes;
    if (!audience || audience === 'public') return;
    verify ??= createTokenVerifier();
    route.onRequest = authenticate(verify, audience);
  });
}

function authenticate(verify: TokenVerifier, audience: Audience): onRequestAsyncHookHandler {
  return async (request) => {
    const token = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1];
    const caller = token && (await verify(token));
    if (!caller) {
      const detail = token ? 'The token is not valid' : 'Send Authorization: Bearer <token>';
      throw new RefusalException(refuse('unauthenticated', detail));
    }
    if (audience !== 'customer' && !caller.scopes.includes(audience)) {
      throw new RefusalException(refuse('forbidden', `The token needs the scope ${audience}`));
    }
    const client = audience === 'customer' ? request.headers['on-behalf-of'] : undefined;
    (request as AuthenticatedRequest).caller =
      client === undefined ? caller : clientOf(caller, String(client));
  };
}

/** An agency's customers are its own: they are not the railway's customers of the same id. */
function clientOf(agency: Caller, client: string): Caller {
  if (!agency.scopes.includes('agency')) {
    throw new RefusalException(refuse('forbidden', 'On-Behalf-Of needs the scope agency'));
  }
  if (!CALLER_ID.test(client)) {
    const detail = `must be 1 to ${MAX_CALLER_ID_LENGTH} characters, without ${AGENCY_SEPARATOR}`;
    throw new RefusalException(invalid([{ pointer: '/On-Behalf-Of', detail }]));
  }
  return { id: `${agency.id}${AGENCY_SEPARATOR}${client}`, scopes: [] };
}
