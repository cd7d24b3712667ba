import type { Problem } from '@railseat/contracts';
import { CliError } from './output';

const DEFAULT_TIMEOUT_MS = 30_000;

export interface ApiRequest {
  readonly token?: string;
  readonly query?: Readonly<Record<string, string | number | boolean | undefined>>;
  readonly headers?: Readonly<Record<string, string>>;
  readonly json?: unknown;
  /** Sent as it is, instead of `json`. */
  readonly body?: RequestInit['body'];
  readonly timeoutMs?: number;
}

/** A service's refusal. */
export class ProblemError extends CliError {
  constructor(readonly problem: Problem) {
    const fields = (problem.errors ?? []).map(({ pointer, detail }) => `\n  ${pointer}: ${detail}`);
    const reason = fields.length > 0 ? fields.join('') : ` ${problem.detail}`;
    super(`${problem.title} (${problem.code}):${reason}`, problem);
  }
}

export class ApiClient {
  constructor(readonly url: string) {}

  get<Body>(path: string, request?: ApiRequest): Promise<Body> {
    return this.call('GET', path, request);
  }

  post<Body>(path: string, request?: ApiRequest): Promise<Body> {
    return this.call('POST', path, request);
  }

  /** The JSON of a 2xx answer. Any other throws. */
  async call<Body>(method: string, path: string, request?: ApiRequest): Promise<Body> {
    return (await (await this.send(method, path, request)).json()) as Body;
  }

  /** A 2xx answer with its body unread. Any other throws. */
  async send(method: string, path: string, request: ApiRequest = {}): Promise<Response> {
    const { token, query = {}, json, timeoutMs = DEFAULT_TIMEOUT_MS } = request;
    const url = new URL(this.url.replace(/\/$/, '') + path);
    for (const [name, value] of Object.entries(query)) {
      if (value !== undefined) url.searchParams.set(name, String(value));
    }
    const response = await fetch(url, {
      method,
      headers: {
        ...(token && { authorization: `Bearer ${token}` }),
        ...(json !== undefined && { 'content-type': 'application/json' }),
        ...request.headers,
      },
      body: json === undefined ? request.body : JSON.stringify(json),
      duplex: 'half',
      signal: AbortSignal.timeout(timeoutMs),
    }).catch((error: unknown) => {
      const { message } = ((error as Error).cause ?? error) as Error;
      throw new CliError(`No answer from ${this.url}: ${message}`);
    });
    if (response.ok) return response;
    if (response.headers.get('content-type')?.startsWith('application/problem+json')) {
      throw new ProblemError((await response.json()) as Problem);
    }
    await response.body?.cancel();
    throw new CliError(`${url.href} answered ${response.status} ${response.statusText}`);
  }
}
