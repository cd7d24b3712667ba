import createClient from 'openapi-fetch';
import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import {
  createOrderClient,
  createTicketClient,
  type OrderClient,
  type TicketClient,
} from 'railseat/client';
import { currentRoute } from '../route';
import { bodyOf, type Order } from './answers';

export type Role = 'traveller' | 'operator';

export interface Session {
  readonly tokens: Readonly<Record<Role, string | undefined>>;
  /** Carries the operator's token. What a traveller asks of it needs none. */
  readonly ticket: TicketClient;
  readonly order: OrderClient;
  /** The services' time, which is neither the browser's nor, under `dev --clock`, the real one. */
  readonly now: () => number;
  /** Only under `railseat dev`. */
  readonly payDemo?: (orderId: string) => Promise<Order>;
}

interface DemoCall<Request, Answer> {
  post: {
    requestBody: { content: { 'application/json': Request } };
    responses: { 200: { content: { 'application/json': Answer } } };
  };
}

interface DemoPaths {
  '/token': DemoCall<{ visitor: string }, { token: string }>;
  '/payment': DemoCall<{ token: string; orderId: string }, Order>;
}

const VISITOR_KEY = 'railseat.visitor';
const RANDOM_ID_BYTES = 16;

export const SessionContext = createContext<Session | undefined>(undefined);

export function useSession(): Session {
  const session = useContext(SessionContext);
  if (!session) throw new Error('There is no session yet');
  return session;
}

export async function openSession(): Promise<Session> {
  const linkedToken = takeLinkedToken();
  const baseUrl = new URL('.', location.href).href;
  const setup = await bodyOf(createTicketClient({ baseUrl }).GET('/v1/console'));
  const clockOffsetMs = Date.parse(setup.now) - Date.now();
  const demo = setup.demoUrl ? createClient<DemoPaths>({ baseUrl: setup.demoUrl }) : undefined;
  // In a deployment, a link must not be able to sign somebody in as its sender.
  if (demo && linkedToken) keepToken('operator', linkedToken);

  const operator = keptToken('operator');
  const traveller =
    keptToken('traveller') ??
    (demo && (await bodyOf(demo.POST('/token', { body: { visitor: visitorId() } }))).token);
  return {
    tokens: { traveller, operator },
    ticket: createTicketClient({ baseUrl, token: operator }),
    order: createOrderClient({ baseUrl: setup.orderUrl ?? baseUrl, token: traveller }),
    now: () => Date.now() + clockOffsetMs,
    payDemo:
      demo && traveller
        ? (orderId) => bodyOf(demo.POST('/payment', { body: { token: traveller, orderId } }))
        : undefined,
  };
}

/** Tokens last as long as the tab. An empty one signs out. */
export function keepToken(role: Role, token: string): void {
  sessionStorage.setItem(`railseat.${role}Token`, token);
}

function keptToken(role: Role): string | undefined {
  return sessionStorage.getItem(`railseat.${role}Token`) || undefined;
}

/** `crypto.randomUUID` is missing on a page that came over plain HTTP. */
export function randomId(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(RANDOM_ID_BYTES));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

function visitorId(): string {
  const id = localStorage.getItem(VISITOR_KEY) ?? randomId();
  localStorage.setItem(VISITOR_KEY, id);
  return id;
}

/** Takes it out of the address bar. */
function takeLinkedToken(): string | null {
  const { path, query } = currentRoute();
  if (query.has('token')) location.replace(`#${path}`);
  return query.get('token');
}
