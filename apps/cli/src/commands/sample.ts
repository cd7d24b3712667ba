import type { Command } from 'commander';
import { printResult, type GlobalOptions } from '../output';
import { importSample } from '../sample/load';
import { SAMPLE_TIMETABLE } from '../sample/timetable';
import { Target } from '../target';

export function define(command: Command): void {
  command.action(async () => {
    const options = command.optsWithGlobals<GlobalOptions>();
    const trains = SAMPLE_TIMETABLE.trains.map(({ number }) => number).join(', ');
    printResult(options, await importSample(Target.find(options)), () => `On sale: ${trains}`);
  });
}
