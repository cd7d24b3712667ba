import createClient, { type Client, type ClientOptions } from 'openapi-fetch';
import type { paths as OrderPaths } from './generated/order.js';
import type { paths as TicketPaths } from './generated/ticket.js';

export type { OrderPaths, TicketPaths };
export type TicketClient = Client<TicketPaths>;
export type OrderClient = Client<OrderPaths>;

export interface RailseatOptions extends ClientOptions {
  /** Sent as a bearer token. Searching needs none. */
  readonly token?: string;
}

export function createTicketClient(options: RailseatOptions): TicketClient {
  return clientOf<TicketPaths>(options);
}

export function createOrderClient(options: RailseatOptions): OrderClient {
  return clientOf<OrderPaths>(options);
}

function clientOf<Paths extends object>({ token, ...options }: RailseatOptions): Client<Paths> {
  const client = createClient<Paths>(options);
  if (token) {
    client.use({
      onRequest: ({ request }) => request.headers.set('authorization', `Bearer ${token}`),
    });
  }
  return client;
}
