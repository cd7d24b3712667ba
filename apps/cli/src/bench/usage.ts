import type { StackFile } from '@railseat/local-stack';
import { Loop } from '@railseat/runtime';
import pidusage from 'pidusage';
import { CliError } from '../output';

const SAMPLE_MS = 500;

export interface Usage {
  readonly cpuMs: number;
  readonly peakBytes?: number;
}

/** What each of the stack's processes used while `work` ran. Memory is sampled resident size. */
export async function measureUsage<T>(
  { pids }: StackFile,
  work: () => Promise<T>,
): Promise<[T, Map<string, Usage>]> {
  const firstCpuMs = new Map<string, number>();
  const usage = new Map<string, Usage>();
  const sample = async (): Promise<void> => {
    for (const [part, pid] of Object.entries(pids)) {
      if (pid === undefined) continue;
      const { ctime, memory } = await pidusage(pid).catch(() => {
        throw new CliError(`The ${part} process has ended, so the measurement is void.`);
      });
      if (!firstCpuMs.has(part)) firstCpuMs.set(part, ctime);
      usage.set(part, {
        cpuMs: ctime - (firstCpuMs.get(part) ?? 0),
        peakBytes: Math.max(memory, usage.get(part)?.peakBytes ?? 0),
      });
    }
  };
  await sample();
  const sampling = new Loop('Sampling memory', SAMPLE_MS, sample);
  sampling.start();
  const result = await work().finally(() => sampling.stop());
  await sample();
  return [result, usage];
}
