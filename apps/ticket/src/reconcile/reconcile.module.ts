import { Module } from '@nestjs/common';
import { SeatCacheModule } from '../seat-cache/seat-cache.module';
import { Reconciler } from './reconciler';

@Module({ imports: [SeatCacheModule], providers: [Reconciler] })
export class ReconcileModule {}
