import type { Service } from '@railseat/mysql';
import { SettingsError } from '@railseat/runtime';
import { type Examination, type Finding, reasonOf } from './finding';
import { examineKafka } from './kafka';
import { examineMysql } from './mysql';
import { examineRedis } from './redis';
import { examineSecrets } from './secrets';

export interface DoctorReport {
  readonly healthy: boolean;
  readonly findings: readonly (Finding & { readonly area: string })[];
}

/** Checks what these services would meet with this process's settings. */
export async function runDoctor(services: readonly Service[]): Promise<DoctorReport> {
  const sells = services.some((service) => service !== 'relay');
  const areas = await Promise.all([
    collect('mysql', examineMysql(services)),
    collect('redis', sells ? examineRedis() : []),
    collect('kafka', examineKafka()),
    collect('secrets', sells ? examineSecrets(services) : []),
  ]);
  const findings = areas.flat();
  return { healthy: findings.every(({ level }) => level !== 'fault'), findings };
}

/** An examination that cannot go on ends with a fault, and keeps what it had found. */
async function collect(area: string, examination: Examination): Promise<DoctorReport['findings']> {
  const findings: Finding[] = [];
  try {
    for await (const finding of examination) findings.push(finding);
  } catch (error) {
    const advice = `Check that it is running, and the address, login and TLS files in RAILSEAT_${area.toUpperCase()}_*.`;
    findings.push(
      error instanceof SettingsError
        ? { level: 'fault', check: 'settings', detail: error.message }
        : { level: 'fault', check: 'connection', detail: `${reasonOf(error)}. ${advice}` },
    );
  }
  return findings.map((finding) => ({ area, ...finding }));
}
