import { Module } from '@nestjs/common';
import { RedisModule } from '@railseat/redis';
import { ChangeJournal } from './change-journal';
import { RedisSeats } from './redis-seats';
import { SeatCache } from './seat-cache';

@Module({
  imports: [RedisModule],
  providers: [ChangeJournal, RedisSeats, SeatCache],
  exports: [ChangeJournal, RedisSeats, SeatCache],
})
export class SeatCacheModule {}
