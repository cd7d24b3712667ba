import type { StackFile } from '@railseat/local-stack';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { measureUsage } from './usage';

it('names a process that ends during the measurement', async () => {
  const part = spawn('cat');
  const measuring = measureUsage({ pids: { redis: part.pid } } as StackFile, () => {
    part.stdin.end();
    return once(part, 'exit');
  });
  await expect(measuring).rejects.toThrow('The redis process has ended');
});
