import { applyDecorators, createParamDecorator } from '@nestjs/common';
import { RouteConfig } from '@nestjs/platform-fastify';
import { ApiBearerAuth } from '@nestjs/swagger';
import { refuse } from '@railseat/contracts';
import type { FastifyInstance, FastifyRequest, onRequestAsyncHookHandler } from 'fastify';
import { RefusalException } from './problems';
import { type Caller, createTokenVerifier, type TokenVerifier } from './tokens';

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
    (request as AuthenticatedRequest).caller = caller;
  };
}
