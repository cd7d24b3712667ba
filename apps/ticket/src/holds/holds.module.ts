import { Module } from '@nestjs/common';
import { HoldMaker } from '../booking/hold-maker';
import { HolderRules } from '../booking/holder-rules';
import { SaleRules } from '../booking/sale-rules';
import { SeatPicker } from '../booking/seat-picker';
import { SeatCacheModule } from '../seat-cache/seat-cache.module';
import { TimetableModule } from '../timetable/timetable.module';
import { WaitlistDesk } from '../waitlist/waitlist-desk';
import { WaitlistServer } from '../waitlist/waitlist-server';
import { WaitlistSweeper } from '../waitlist/waitlist-sweeper';
import { WaitlistController } from '../waitlist/waitlist.controller';
import { HoldDecider } from './hold-decider';
import { HoldFeed } from './hold-feed';
import { HoldReturns } from './hold-returns';
import { HoldSeller } from './hold-seller';
import { HoldsController } from './holds.controller';
import { Inventory } from './inventory';
import { SeatClaimer } from './seat-claimer';

/** Holds, the rules for making them and the waitlist: one module, since one transaction spans them. */
@Module({
  imports: [SeatCacheModule, TimetableModule],
  controllers: [HoldsController, WaitlistController],
  providers: [
    HoldDecider,
    HolderRules,
    HoldFeed,
    HoldMaker,
    HoldReturns,
    HoldSeller,
    Inventory,
    SaleRules,
    SeatClaimer,
    SeatPicker,
    WaitlistDesk,
    WaitlistServer,
    WaitlistSweeper,
  ],
  exports: [Inventory, WaitlistServer, SaleRules],
})
export class HoldsModule {}
