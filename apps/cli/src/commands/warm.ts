import type { WarmReport } from '@railseat/contracts';
import type { Command } from 'commander';
import { type GlobalOptions, printResult } from '../output';
import { Target } from '../target';

export function define(command: Command): void {
  command
    .argument('[date]', 'a service date, as YYYY-MM-DD; the default is every date on sale')
    .action(async (only: string | undefined) => {
      const options = command.optsWithGlobals<GlobalOptions>();
      const target = Target.find(options);
      const token = target.adminToken();
      let [date, runs] = [only, 0];
      do {
        const query = { date };
        const report = await target.ticket.post<WarmReport>('/v1/admin/warm', { token, query });
        runs += report.runs;
        date = report.nextDate;
      } while (date && !only);
      printResult(options, { runs }, () => `Runs loaded into Redis: ${runs}`);
    });
}
