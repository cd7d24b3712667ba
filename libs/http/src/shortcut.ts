import type { IncomingMessage, RequestListener, Server, ServerResponse } from 'node:http';

/** Answers a request itself, or calls `route` to have it take the usual way. */
export type Shortcut = (
  request: IncomingMessage,
  response: ServerResponse,
  route: () => void,
) => void;

/** Puts a handler ahead of Fastify, and so of every hook: it must check what it needs itself. */
export function addShortcut(server: Server, shortcut: Shortcut): void {
  const [fastify] = server.listeners('request') as RequestListener[];
  if (!fastify) throw new Error('The server has no handler to go ahead of');
  server.off('request', fastify).on('request', (request, response) => {
    // During a drain Fastify must answer, since it then closes the connection.
    if (server.listening) shortcut(request, response, () => fastify(request, response));
    else fastify(request, response);
  });
}
