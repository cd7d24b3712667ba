import type { MethodResponse } from 'openapi-fetch';
import type { OrderClient, TicketClient, TicketPaths } from 'railseat/client';

export type Station = MethodResponse<TicketClient, 'get', '/v1/stations'>['stations'][number];
export type Train = MethodResponse<TicketClient, 'get', '/v1/availability'>['trains'][number];
export type Offer = Train['classes'][number];
export type Money = Offer['price'];
export type StopCall = Train['from'];
export type Run = MethodResponse<TicketClient, 'get', '/v1/runs/{runId}'>;
export type Seat = MethodResponse<TicketClient, 'get', '/v1/runs/{runId}/seats'>['seats'][number];
export type Order = MethodResponse<OrderClient, 'get', '/v1/orders/{id}'>;
export type Ticket = Order['tickets'][number];
export type Problem =
  TicketPaths['/v1/stations']['get']['responses']['default']['content']['application/problem+json'];

export class ProblemError extends Error {
  constructor(readonly problem: Problem) {
    super(problem.detail);
  }
}

interface Outcome<Body> {
  readonly data?: Body;
  readonly error?: unknown;
  readonly response: Response;
}

/** The body of a 2xx answer. Any other throws. */
export async function bodyOf<Body>(call: Promise<Outcome<Body>>): Promise<Body> {
  const { data, error, response } = await call;
  if (response.ok) return data as Body;
  if (error instanceof Object && 'code' in error) throw new ProblemError(error as Problem);
  throw new Error(`${response.status} ${response.statusText}`);
}
