import { type ServiceName, SERVICES } from '@railseat/local-stack';
import { type Command, Option } from 'commander';
import { type DoctorReport, runDoctor } from '../doctor/doctor';
import { type GlobalOptions, printResult } from '../output';
import { serviceSettings } from '../target';

export function define(command: Command): void {
  const only = new Option('--service <name...>', 'check only what these services need');
  command.addOption(only.choices(SERVICES).default(SERVICES, 'all')).action(async () => {
    const options = command.optsWithGlobals<GlobalOptions & { service: ServiceName[] }>();
    Object.assign(process.env, serviceSettings(options));
    const report = await runDoctor(options.service);
    printResult(options, report, describe);
    if (!report.healthy) process.exitCode = 1;
  });
}

function describe({ findings }: DoctorReport): string {
  const count = (level: string): number => findings.filter((each) => each.level === level).length;
  const lines = findings.map(
    ({ level, area, check, detail }) => `${level.padEnd(8)}${area.padEnd(8)}${check}: ${detail}`,
  );
  return [...lines, `Faults: ${count('fault')}. Warnings: ${count('warning')}.`].join('\n');
}
