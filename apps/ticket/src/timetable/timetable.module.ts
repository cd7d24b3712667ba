import { Module } from '@nestjs/common';
import { Disruptions } from './disruptions';
import { Importer } from './imports/importer';
import { ImportsController } from './imports/imports.controller';
import { PastRuns } from './past-runs';
import { Publisher } from './publisher';
import { TimetableAdmin } from './timetable-admin';
import { TimetableStore } from './timetable-store';
import { TimetableController } from './timetable.controller';

@Module({
  controllers: [TimetableController, ImportsController],
  providers: [TimetableStore, PastRuns, Publisher, Disruptions, TimetableAdmin, Importer],
  exports: [TimetableStore, PastRuns, Publisher],
})
export class TimetableModule {}
