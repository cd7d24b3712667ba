import { Module } from '@nestjs/common';
import { HoldsModule } from '../holds/holds.module';
import { SeatCacheModule } from '../seat-cache/seat-cache.module';
import { TimetableModule } from '../timetable/timetable.module';
import { OccupancyReader } from './occupancy-reader';
import { RunViews } from './run-views';
import { SearchController } from './search.controller';
import { TrainOffers } from './train-offers';
import { TrainSearch } from './train-search';

@Module({
  imports: [HoldsModule, SeatCacheModule, TimetableModule],
  controllers: [SearchController],
  providers: [OccupancyReader, RunViews, TrainOffers, TrainSearch],
})
export class SearchModule {}
