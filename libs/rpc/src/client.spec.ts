import { JsonSocket } from '@nestjs/microservices';
import { Unavailable } from '@railseat/runtime';
import { EventEmitter, once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { setImmediate as turn } from 'node:timers/promises';
import { RpcClient } from './client';

afterEach(() => jest.useRealTimers());

it('keeps calls away from a silent copy until it answers a ping', async () => {
  process.env.RAILSEAT_RPC_SECRET = 's'.repeat(32);
  jest.useFakeTimers({ doNotFake: ['nextTick', 'setImmediate', 'queueMicrotask'] });
  const patterns: string[] = [];
  const calls = new EventEmitter();
  const server = createServer((socket) => {
    const peer = new JsonSocket(socket);
    peer.on('error', () => undefined);
    peer.on('message', ({ id, pattern }: any) => {
      patterns.push(pattern);
      calls.emit(pattern, () => peer.sendMessage({ id, response: 'done', isDisposed: true }));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const client = new RpcClient('ticket', `127.0.0.1:${(server.address() as AddressInfo).port}`);

  const unanswered = client.call('first', null);
  await once(calls, 'first');
  jest.runOnlyPendingTimers();
  await expect(unanswered).rejects.toThrow(Unavailable);
  const [answerPing] = await once(calls, 'ping');
  await expect(client.call('second', null)).rejects.toThrow(Unavailable);

  calls.on('third', (answer) => answer());
  answerPing();
  while ((await client.call('third', null).catch(() => turn())) !== 'done');
  expect(patterns).toEqual(['first', 'ping', 'third']);
  client.close();
  server.close();
});
