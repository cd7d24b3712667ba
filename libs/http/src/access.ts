import { applyDecorators, createParamDecorator } from '@nestjs/common';
import { RouteConfig } from '@nestjs/platform-fastify';
import { ApiBearerAuth } from '@nestjs/swagger';
import { invalid, isRefusal, type Refusal, refuse } from '@railseat/contracts';
import type { FastifyInstance, FastifyRequest, onRequestHookHandler } from 'fastify';
import type { RateLimits } from './admission/rate-limits';
import { Shedding } from './admission/shedding';
import { sendProblem } from './problems';
import { addShortcut } from './shortcut';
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
  /** In overload it goes ahead of other requests, as those of `payments` and `admin` do. */
  readonly shedLast?: boolean;
}

/** They call for many people at once, so no rate limit applies to them. */
const PARTNER_SCOPES = ['admin', 'payments', 'agency'];

type AuthenticatedRequest = FastifyRequest & { caller: Caller };

/** Says who may call a route. The token is checked before the body is read. */
export function Access(
  audience: Audience,
  limits: Omit<RouteRules, 'audience'> = {},
): MethodDecorator {
  const rules = RouteConfig({ audience, ...limits } satisfies RouteRules);
  return audience === 'public' ? rules : applyDecorators(rules, ApiBearerAuth());
}

export const CurrentCaller = createParamDecorator(
  (_, context) => context.switchToHttp().getRequest<AuthenticatedRequest>().caller,
);

/** `rateLimits` is asked for only by a service that has routes for callers. */
export function enforceAccess(fastify: FastifyInstance, rateLimits: () => RateLimits): void {
  const shedding = new Shedding();
  const ordinaryPostUrls = new Set<string>();
  addShortcut(fastify.server, shedding.shortcut(ordinaryPostUrls));
  let verify: TokenVerifier | undefined;
  fastify.decorateRequest('caller', null);
  fastify.addHook('onRoute', (route) => {
    const { audience, bodyLimitBytes, shedLast = false } = (route.config ?? {}) as RouteRules;
    if (!audience && route.url.startsWith('/v1/')) {
      throw new Error(`${route.url} does not declare its @Access`);
    }
    if (bodyLimitBytes) route.bodyLimit = bodyLimitBytes;
    if (!audience) return;
    const isUrgent = shedLast || audience === 'payments' || audience === 'admin';
    if (route.method === 'POST' && !isUrgent) ordinaryPostUrls.add(route.url);
    const admit =
      audience === 'public'
        ? admitAnyone(rateLimits())
        : admitCaller(rateLimits(), (verify ??= createTokenVerifier()), audience);
    route.onRequest = [shedding.earlyCheck(isUrgent), admit];
    route.handler = shedding.around(route.handler, isUrgent);
  });
}

function admitAnyone(limits: RateLimits): onRequestHookHandler {
  return (request, reply, done) => {
    const refusal = limits.checkAddress(request.raw);
    if (refusal) sendProblem(reply, refusal);
    else done();
  };
}

function admitCaller(
  limits: RateLimits,
  verify: TokenVerifier,
  audience: Audience,
): onRequestHookHandler {
  const check = async (request: FastifyRequest): Promise<Refusal | undefined> => {
    const token = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1];
    const bearer = token && (await verify(token));
    if (!bearer) {
      const detail = token ? 'The token is not valid' : 'Send Authorization: Bearer <token>';
      return limits.checkAddress(request.raw) ?? refuse('unauthenticated', detail);
    }
    const caller = callerOf(request, bearer, audience);
    if (isRefusal(caller)) return limits.checkAddress(request.raw) ?? caller;
    (request as AuthenticatedRequest).caller = caller;
    // The customer comes first, so that one over their limit uses up nothing of their neighbours'.
    const refusal = isPartner(caller) ? undefined : limits.checkCustomer(caller.id);
    return refusal ?? (isPartner(bearer) ? undefined : limits.checkAddress(request.raw));
  };
  return (request, reply, done) => {
    check(request).then((refusal) => (refusal ? sendProblem(reply, refusal) : done()), done);
  };
}

function isPartner({ scopes }: Caller): boolean {
  return scopes.some((scope) => PARTNER_SCOPES.includes(scope));
}

function callerOf(request: FastifyRequest, bearer: Caller, audience: Audience): Caller | Refusal {
  if (audience !== 'customer') {
    const hasScope = bearer.scopes.includes(audience);
    return hasScope ? bearer : refuse('forbidden', `The token needs the scope ${audience}`);
  }
  const client = request.headers['on-behalf-of'];
  return client === undefined ? bearer : clientOf(bearer, String(client));
}

/** An agency's customers are its own: they are not the railway's customers of the same id. */
function clientOf(agency: Caller, client: string): Caller | Refusal {
  if (!agency.scopes.includes('agency')) {
    return refuse('forbidden', 'On-Behalf-Of needs the scope agency');
  }
  if (!CALLER_ID.test(client)) {
    const detail = `must be 1 to ${MAX_CALLER_ID_LENGTH} characters, without ${AGENCY_SEPARATOR}`;
    return invalid([{ pointer: '/On-Behalf-Of', detail }]);
  }
  return { id: `${agency.id}${AGENCY_SEPARATOR}${client}`, scopes: [] };
}
