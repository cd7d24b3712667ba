import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';

/** Runs `measure` against a bare Fastify server, in a process of its own, with a fixed answer. */
export async function withFloor<T>(
  answer: { readonly status: number; readonly bytes: number },
  signal: AbortSignal,
  measure: (url: string) => Promise<T>,
): Promise<T> {
  const server = fork(join(__dirname, 'floor-server.js'), [`${answer.status}`, `${answer.bytes}`]);
  try {
    const [url] = (await once(server, 'message', { signal })) as [string];
    return await measure(url);
  } finally {
    server.kill();
  }
}
