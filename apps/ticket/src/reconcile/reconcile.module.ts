import { Module } from '@nestjs/common';
import { SeatCacheModule } from '../seat-cache/seat-cache.module';
import { Reconciler } from './reconciler';
import { ReconcilerController } from './reconciler.controller';

@Module({
  imports: [SeatCacheModule],
  controllers: [ReconcilerController],
  providers: [Reconciler],
})
export class ReconcileModule {}
