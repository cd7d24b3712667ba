import { findProgram, PROGRAMS } from '@railseat/local-stack';
import getPort from 'get-port';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startChild } from '../../libs/local-stack/src/child';
import { afterFile, tempFolder } from './cleanup';
import { eventually } from './eventually';
import { HttpClient } from './http-client';
import type { TestStack } from './stack';

/** A real nginx on the shipped file, with only its addresses and its folder changed. */
export async function startGateway(stack: TestStack, ticketUrl = stack.ticket.url) {
  const folder = tempFolder();
  const address = `127.0.0.1:${await getPort({ host: '127.0.0.1' })}`;
  const config = readFileSync(join(__dirname, '../../deploy/nginx.conf'), 'utf8')
    .replaceAll('/tmp/', `${folder}/`)
    .replace('listen 8080', `listen ${address}`)
    .replace('ticket:3001', new URL(ticketUrl).host)
    .replace('order:3002', new URL(stack.order.url).host);
  writeFileSync(join(folder, 'nginx.conf'), config);
  const file = await findProgram(PROGRAMS.nginx);
  // One process, which keeps the test's own user even where that is root.
  const args = ['-p', folder, '-c', 'nginx.conf', '-e', 'stderr'];
  const user = process.getuid?.() === 0 ? 'user root root;' : '';
  const child = startChild(
    { file, args: [...args, '-g', `daemon off; master_process off; ${user}`] },
    process.stderr.fd,
  );
  afterFile(() => child.signal('SIGKILL'));
  const gateway = new HttpClient(`http://${address}`, (...claims) => stack.token(...claims));
  await eventually(() => gateway.get('/health/live'));
  return gateway;
}
