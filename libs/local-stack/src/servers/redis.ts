import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Progress } from '../install/cache';
import { findProgram, PROGRAMS } from '../install/programs';
import { LOOPBACK, type Server } from './server';

export function redisUrl(port: number, password: string): string {
  return `redis://:${password}@${LOOPBACK}:${port}`;
}

export async function findRedis(progress: Progress): Promise<Server> {
  const file = await findProgram(PROGRAMS.redis, progress);
  return {
    readyLine: 'Ready to accept connections',
    async prepare({ folder, port, password }) {
      // Nothing is saved, since everything in Redis is rebuilt from MySQL.
      const settings = [`bind ${LOOPBACK}`, `port ${port}`, `requirepass ${password}`, 'save ""'];
      await writeFile(join(folder, 'redis.conf'), settings.join('\n'), { mode: 0o600 });
      return { file, args: ['redis.conf'], cwd: folder };
    },
  };
}
