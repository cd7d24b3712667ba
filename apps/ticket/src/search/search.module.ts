import { Module } from '@nestjs/common';
import { HoldsModule } from '../holds/holds.module';
import { SeatCacheModule } from '../seat-cache/seat-cache.module';
import { TimetableModule } from '../timetable/timetable.module';
import { InventoryListener } from './inventory-listener';
import { OccupancyReader } from './occupancy-reader';
import { RunViews } from './run-views';
import { SearchAnswers } from './search-answers';
import { SearchController } from './search.controller';
import { SeatSource } from './seat-source';
import { Traffic } from './traffic';
import { TrainOffers } from './train-offers';
import { TrainSearch } from './train-search';

@Module({
  imports: [HoldsModule, SeatCacheModule, TimetableModule],
  controllers: [SearchController],
  providers: [
    InventoryListener,
    OccupancyReader,
    RunViews,
    SearchAnswers,
    SeatSource,
    Traffic,
    TrainOffers,
    TrainSearch,
  ],
  exports: [OccupancyReader, Traffic, TrainSearch],
})
export class SearchModule {}
