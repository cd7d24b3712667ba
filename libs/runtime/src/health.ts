import { Gauge } from 'prom-client';
import { withDeadline } from './deadline';

export interface Health {
  /** `degraded` still serves: only something that the service can do without is down. */
  readonly status: 'up' | 'degraded' | 'down';
  readonly checks: Readonly<Record<string, 'up' | 'down'>>;
}

interface HealthCheck {
  readonly name: string;
  readonly essential: boolean;
  /** Rejects when the dependency is down. */
  readonly probe: () => Promise<unknown>;
}

const PROBE_TIMEOUT_MS = 1000;

const healthChecks: HealthCheck[] = [];

new Gauge({
  name: 'railseat_dependency_up',
  help: 'Whether each dependency answers',
  labelNames: ['dependency'],
  async collect(): Promise<void> {
    const { checks } = await checkHealth();
    for (const [dependency, state] of Object.entries(checks))
      this.set({ dependency }, Number(state === 'up'));
  },
});

export function registerHealthCheck(check: HealthCheck): void {
  healthChecks.push(check);
}

export async function checkHealth(): Promise<Health> {
  const results = await Promise.allSettled(
    healthChecks.map(({ name, probe }) => withDeadline(name, PROBE_TIMEOUT_MS, probe())),
  );
  const failed = healthChecks.filter((_, index) => results[index]?.status === 'rejected');
  const checks = Object.fromEntries(
    healthChecks.map((check) => [check.name, failed.includes(check) ? 'down' : 'up'] as const),
  );
  if (failed.some((check) => check.essential)) return { status: 'down', checks };
  return { status: failed.length > 0 ? 'degraded' : 'up', checks };
}
