import { extname, join } from 'node:path';

export const SERVICES = ['ticket', 'order', 'relay'] as const;
export type ServiceName = (typeof SERVICES)[number];

const HEALTH_TIMEOUT_MS = 2000;

// Tests load this file from source, and run the built services all the same.
const BUILT_APPS = join(__dirname, '../../..', extname(__filename) === '.ts' ? 'dist' : '', 'apps');

export function serviceEntry(service: ServiceName, entry: 'main' | 'migrate'): string {
  return join(BUILT_APPS, service, 'src', `${entry}.js`);
}

/** `ticket`, `ticket-2`, `ticket-3`, … */
export function copyNames(service: ServiceName, copies: number): string[] {
  return Array.from({ length: copies }, (_, i) => (i === 0 ? service : `${service}-${i + 1}`));
}

export async function answersReady(url: string): Promise<boolean> {
  try {
    const signal = AbortSignal.timeout(HEALTH_TIMEOUT_MS);
    const response = await fetch(`${url}/health/ready`, { signal });
    await response.arrayBuffer();
    return response.ok;
  } catch {
    return false;
  }
}

export const NODE_FLAGS: Readonly<Record<ServiceName, readonly string[]>> = {
  ticket: [],
  // With room for it, a request that waits for its commit is collected while still young.
  order: ['--max-semi-space-size=64'],
  relay: [],
};
