import { Module } from '@nestjs/common';
import { HoldsModule } from '../holds/holds.module';
import { SearchModule } from '../search/search.module';
import { SeatCacheModule } from '../seat-cache/seat-cache.module';
import { TimetableModule } from '../timetable/timetable.module';
import { HotKeys } from './hot-keys';
import { Pins } from './pins';
import { RunWarmer } from './run-warmer';
import { WarmingController } from './warming.controller';

@Module({
  imports: [HoldsModule, SearchModule, SeatCacheModule, TimetableModule],
  controllers: [WarmingController],
  providers: [HotKeys, Pins, RunWarmer],
})
export class WarmingModule {}
