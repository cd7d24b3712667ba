import { isRefusal, type Refusal } from '@railseat/contracts';
import { sendProblem } from '@railseat/http';
import type { FastifyReply } from 'fastify';
import { hash } from 'node:crypto';
import type { ServerResponse } from 'node:http';

/** A public answer, as bytes that can be sent any number of times. */
export class ReadyAnswer {
  private readonly body: Buffer;
  private readonly etag: string;
  private readonly cacheHeaders: string[];
  private readonly headers: string[];

  constructor(json: string) {
    this.body = Buffer.from(json);
    this.etag = `"${hash('sha1', this.body, 'base64url')}"`;
    this.cacheHeaders = ['etag', this.etag, 'cache-control', 'max-age=1'];
    const type = ['content-type', 'application/json; charset=utf-8'];
    this.headers = [...this.cacheHeaders, ...type, 'content-length', String(this.body.length)];
  }

  sendTo(reply: FastifyReply): void {
    this.writeTo(reply.hijack().raw);
  }

  writeTo(response: ServerResponse): void {
    // Finds it in a list too, and where a gateway that compresses has marked it as weak.
    const isKnown = response.req.headers['if-none-match']?.includes(this.etag);
    if (isKnown) response.writeHead(304, this.cacheHeaders).end();
    else response.writeHead(200, this.headers).end(this.body);
  }
}

export function sendCacheable(reply: FastifyReply, outcome: object | Refusal): void {
  if (isRefusal(outcome)) sendProblem(reply, outcome);
  else new ReadyAnswer(JSON.stringify(outcome)).sendTo(reply);
}
