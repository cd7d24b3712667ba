import { Agent, request, type IncomingHttpHeaders, type IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterFile } from './cleanup';

// Below a listener's backlog. Further calls wait for a socket.
const MAX_SOCKETS_PER_SERVICE = 500;

export interface CallOptions {
  /** Sends a token for this customer. */
  customer?: string;
  /** Sends a token with these scopes. */
  scopes?: string[];
  /** Sends this token instead. */
  token?: string;
  /** The `Idempotency-Key`. */
  key?: string;
  query?: Record<string, string | number | boolean>;
  headers?: Record<string, string>;
}

export interface Answer {
  status: number;
  headers: IncomingHttpHeaders;
  /** Parsed when it is JSON, else the text. */
  body: any;
}

export const ADMIN: CallOptions = { customer: 'operator', scopes: ['admin'] };
export const PAYMENTS: CallOptions = { customer: 'gateway', scopes: ['payments'] };

/** Never throws for a status. A body that is a string or a Buffer is sent as it is. */
export class HttpClient {
  private readonly agent = new Agent({ keepAlive: true, maxSockets: MAX_SOCKETS_PER_SERVICE });

  constructor(
    readonly url: string,
    private readonly tokenFor: (customer?: string, scopes?: string[]) => string,
  ) {
    afterFile(() => this.agent.destroy());
  }

  get(path: string, options?: CallOptions) {
    return this.call('GET', path, undefined, options);
  }

  put(path: string, body?: unknown, options?: CallOptions) {
    return this.call('PUT', path, body, options);
  }

  post(path: string, body?: unknown, options?: CallOptions) {
    return this.call('POST', path, body, options);
  }

  delete(path: string, options?: CallOptions) {
    return this.call('DELETE', path, undefined, options);
  }

  async call(
    method: string,
    path: string,
    body?: unknown,
    options: CallOptions = {},
  ): Promise<Answer> {
    const { customer, scopes, key, query = {} } = options;
    const token = options.token ?? ((customer ?? scopes) && this.tokenFor(customer, scopes));
    const url = new URL(this.url + path);
    for (const [name, value] of Object.entries(query)) url.searchParams.set(name, String(value));
    const isBytes = Buffer.isBuffer(body);
    const headers = {
      ...(token && { authorization: `Bearer ${token}` }),
      ...(key !== undefined && { 'idempotency-key': key }),
      ...(body !== undefined && {
        'content-type': isBytes ? 'application/octet-stream' : 'application/json',
      }),
      ...options.headers,
    };
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      request(url, { method, headers, agent: this.agent }, resolve)
        .on('error', reject)
        .end(isBytes || typeof body === 'string' ? body : JSON.stringify(body));
    });
    const content = await text(response);
    const isJson = /[/+]json\b/.test(response.headers['content-type'] ?? '') && content !== '';
    return {
      status: response.statusCode!,
      headers: response.headers,
      body: isJson ? JSON.parse(content) : content,
    };
  }
}
