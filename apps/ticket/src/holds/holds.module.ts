import { Module } from '@nestjs/common';
import { SeatCacheModule } from '../seat-cache/seat-cache.module';
import { TimetableModule } from '../timetable/timetable.module';
import { HoldDecider } from './hold-decider';
import { HoldFeed } from './hold-feed';
import { HoldSeller } from './hold-seller';
import { HoldsController } from './holds.controller';
import { Inventory } from './inventory';
import { SaleRules } from './sale-rules';
import { SeatClaimer } from './seat-claimer';

@Module({
  imports: [SeatCacheModule, TimetableModule],
  controllers: [HoldsController],
  providers: [HoldDecider, HoldFeed, HoldSeller, Inventory, SaleRules, SeatClaimer],
  exports: [Inventory, SaleRules],
})
export class HoldsModule {}
