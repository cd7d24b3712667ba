import type { AuditDifference, AuditPage } from '@railseat/contracts';
import type { Target } from '../target';

export interface AuditReport {
  /** Nothing differs, or all that did was repaired. */
  readonly clean: boolean;
  readonly checked: Record<string, number>;
  readonly differences: AuditDifference[];
}

/** Walks both services' audits, page by page. */
export async function runAudit(target: Target, { repair = false } = {}): Promise<AuditReport> {
  const checked: Record<string, number> = {};
  const differences: AuditDifference[] = [];
  const [method, path] = repair ? ['POST', '/v1/admin/audit/repair'] : ['GET', '/v1/admin/audit'];
  // Orders first, since repairing one can release seats.
  for (const service of [target.order, target.ticket]) {
    let cursor: string | undefined;
    do {
      const request = { token: target.adminToken(), query: { cursor } };
      const page = await service.call<AuditPage>(method, path, request);
      for (const [name, count] of Object.entries(page.checked)) {
        checked[name] = (checked[name] ?? 0) + count;
      }
      differences.push(...page.differences);
      cursor = page.nextCursor ?? undefined;
    } while (cursor);
  }
  return { clean: differences.every((difference) => difference.repaired), checked, differences };
}
