import { type CanActivate, type ExecutionContext, Injectable } from '@nestjs/common';
import {
  MessagePattern,
  Payload,
  type TcpContext,
  type TcpOptions,
  Transport,
} from '@nestjs/microservices';
import type { TicketCall, TicketReply } from '@railseat/contracts';
import { log, readSettings, readTlsSettings, setting, SettingsError } from '@railseat/runtime';
import { hash, timingSafeEqual } from 'node:crypto';
import { type Envelope, PromptSocket, rpcSecret } from './wire';

export const Call = (pattern: TicketCall): MethodDecorator => MessagePattern(pattern);
export const CallBody = (): ParameterDecorator => Payload('body');
export type Reply<Name extends TicketCall> = Promise<TicketReply<Name>>;

export function rpcServerOptions(host: string): TcpOptions {
  const { rpcPort } = readSettings({ rpcPort: setting.port().default(3011) });
  const tlsOptions = readTlsSettings('rpc');
  if (tlsOptions && !tlsOptions.cert) {
    throw new SettingsError(
      'To serve RPC over TLS, set RAILSEAT_RPC_CERT_FILE and RAILSEAT_RPC_KEY_FILE',
    );
  }
  return {
    transport: Transport.TCP,
    options: { host, port: rpcPort, tlsOptions, socketClass: PromptSocket, gracefulShutdown: true },
  };
}

/** Hangs up on a caller that lacks the shared secret. */
@Injectable()
export class RpcSecretGuard implements CanActivate {
  private readonly expected = digestOf(rpcSecret());

  canActivate(context: ExecutionContext): boolean {
    const rpc = context.switchToRpc();
    const secret = rpc.getData<Partial<Envelope<unknown>> | undefined>()?.secret;
    if (typeof secret === 'string' && timingSafeEqual(digestOf(secret), this.expected)) return true;
    const { netSocket } = rpc.getContext<TcpContext>().getSocketRef();
    log.warn({ peer: netSocket.remoteAddress }, 'An RPC caller lacks RAILSEAT_RPC_SECRET');
    netSocket.destroy();
    return false;
  }
}

function digestOf(secret: string): Buffer {
  return hash('sha256', secret, 'buffer');
}
