import { JsonSocket } from '@nestjs/microservices';
import { readSettings, setting } from '@railseat/runtime';
import type { Socket } from 'node:net';

export interface Envelope<Body> {
  readonly secret: string;
  readonly body: Body;
}

export function rpcSecret(): string {
  return readSettings({ rpcSecret: setting.secret() }).rpcSecret;
}

/** Nest leaves Nagle's algorithm on, which can hold a small message back for 40 ms. */
export class PromptSocket extends JsonSocket {
  constructor(socket: Socket) {
    super(socket.setNoDelay());
  }
}
