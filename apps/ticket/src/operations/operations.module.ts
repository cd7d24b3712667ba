import { Module } from '@nestjs/common';
import { HoldsModule } from '../holds/holds.module';
import { SeatCacheModule } from '../seat-cache/seat-cache.module';
import { TimetableModule } from '../timetable/timetable.module';
import { ActionDesk } from './action-desk';
import { ActionsController } from './actions.controller';
import { ControlRoom } from './control-room';
import { ControlSweeper } from './control-sweeper';
import { RunReports } from './run-reports';
import { RunsController } from './runs.controller';

@Module({
  imports: [HoldsModule, SeatCacheModule, TimetableModule],
  controllers: [ActionsController, RunsController],
  providers: [ActionDesk, ControlRoom, ControlSweeper, RunReports],
})
export class OperationsModule {}
