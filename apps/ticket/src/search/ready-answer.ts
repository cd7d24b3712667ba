import { isRefusal, type Refusal } from '@railseat/contracts';
import { sendProblem } from '@railseat/http';
import type { FastifyReply } from 'fastify';
import { hash } from 'node:crypto';

/** A public answer, as bytes that can be sent any number of times. */
export class ReadyAnswer {
  private readonly body: Buffer;
  private readonly etag: string;

  constructor(json: string) {
    this.body = Buffer.from(json);
    this.etag = `"${hash('sha1', this.body, 'base64url')}"`;
  }

  sendTo(reply: FastifyReply): void {
    void reply.header('etag', this.etag).header('cache-control', 'max-age=1');
    // Finds it in a list too, and where a gateway that compresses has marked it as weak.
    if (reply.request.headers['if-none-match']?.includes(this.etag)) void reply.code(304).send();
    else void reply.header('content-type', 'application/json; charset=utf-8').send(this.body);
  }
}

export function sendCacheable(reply: FastifyReply, outcome: object | Refusal): void {
  if (isRefusal(outcome)) sendProblem(reply, outcome);
  else new ReadyAnswer(JSON.stringify(outcome)).sendTo(reply);
}
