import { randomUUID } from 'node:crypto';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { eventually } from './eventually';
import type { TestStack } from './stack';

/** The statements and commands that the servers themselves saw during `work`, scripts' own aside. */
export async function received(stack: TestStack, work: () => Promise<unknown>) {
  const redis: string[] = [];
  const monitor = await stack.redis.monitor();
  monitor.on('monitor', (_, args: string[], source: string) => {
    if (source !== 'lua') redis.push(args.join(' '));
  });
  await stack.sql('TRUNCATE mysql.general_log');
  await stack.sql(`SET GLOBAL log_output = 'TABLE', GLOBAL general_log = ON`);
  const startedAtMs = Date.now();
  try {
    await work();
    const end = randomUUID();
    await stack.redis.echo(end);
    await eventually(() => redis.includes(`echo ${end}`));
  } finally {
    monitor.disconnect();
    await stack.sql('SET GLOBAL general_log = OFF');
  }
  const rows = await stack.sql('SELECT argument FROM mysql.general_log');
  const mysql: string[] = rows.map((row: any) => String(row.argument));
  return { mysql, redis, seconds: (Date.now() - startedAtMs) / 1000 };
}

/** Sends every GET at once, pipelined over a few connections, and counts the answers by status. */
export async function flood(url: string, paths: string[], connections = 20) {
  const { hostname, port } = new URL(url);
  const counts: Record<string, number> = {};
  const send = async (_: unknown, connection: number) => {
    const mine = paths.filter((_path, index) => index % connections === connection);
    const requests = mine.map((path) => `GET ${path} HTTP/1.1\r\nHost: test\r\n`);
    const socket = connect(Number(port), hostname);
    socket.write(`${requests.join('\r\n')}Connection: close\r\n\r\n`);
    for (const [, status] of (await text(socket)).matchAll(/HTTP\/1\.1 (\d{3})/g)) {
      counts[status!] = (counts[status!] ?? 0) + 1;
    }
  };
  await Promise.all(Array.from({ length: connections }, send));
  return counts;
}
