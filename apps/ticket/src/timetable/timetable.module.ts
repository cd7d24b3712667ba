import { Module } from '@nestjs/common';
import { AdminController } from './admin.controller';
import { PastRuns } from './past-runs';
import { Publisher } from './publisher';
import { TimetableAdmin } from './timetable-admin';
import { TimetableStore } from './timetable-store';

@Module({
  controllers: [AdminController],
  providers: [TimetableStore, PastRuns, Publisher, TimetableAdmin],
  exports: [TimetableStore, PastRuns],
})
export class TimetableModule {}
