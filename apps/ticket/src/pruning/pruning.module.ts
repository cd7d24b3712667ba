import { Module } from '@nestjs/common';
import { Pruner } from '@railseat/mysql';
import { HoldsModule } from '../holds/holds.module';
import { TimetableModule } from '../timetable/timetable.module';
import { DepartedRuns } from './departed-runs';
import { EndedEntries } from './ended-entries';
import { IdleHolders } from './idle-holders';

@Module({
  imports: [HoldsModule, TimetableModule],
  providers: [DepartedRuns, EndedEntries, IdleHolders],
})
export class PruningModule {
  constructor(pruner: Pruner, runs: DepartedRuns, entries: EndedEntries, holders: IdleHolders) {
    pruner.add(runs, entries, holders);
  }
}
