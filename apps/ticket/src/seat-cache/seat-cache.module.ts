import { Module } from '@nestjs/common';
import { RedisModule } from '@railseat/redis';
import { RedisSeats } from './redis-seats';
import { SeatCache } from './seat-cache';

@Module({
  imports: [RedisModule],
  providers: [RedisSeats, SeatCache],
  exports: [RedisSeats, SeatCache],
})
export class SeatCacheModule {}
