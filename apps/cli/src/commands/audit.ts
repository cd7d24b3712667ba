import type { Command } from 'commander';
import { type AuditReport, runAudit } from '../audit/audit';
import { type GlobalOptions, printResult } from '../output';
import { Target } from '../target';

export function define(command: Command): void {
  command.option('--repair', 'correct what has one right answer').action(async () => {
    const options = command.optsWithGlobals<GlobalOptions & { repair?: boolean }>();
    const report = await runAudit(Target.find(options), options);
    printResult(options, report, describe);
    if (!report.clean) process.exitCode = 1;
  });
}

function describe({ checked, differences }: AuditReport): string {
  const lines = differences.map(
    ({ kind, subject, detail, repaired }) =>
      `${repaired ? 'repaired ' : ''}${kind} ${subject}: ${detail}`,
  );
  const counts = Object.entries(checked).map(([name, count]) => `${name} ${count}`);
  return [...lines, `Checked: ${counts.join(', ')}. Differences: ${differences.length}.`].join(
    '\n',
  );
}
