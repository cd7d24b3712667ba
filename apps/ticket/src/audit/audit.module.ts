import { Module } from '@nestjs/common';
import { AuditController, Auditor } from '@railseat/http';
import { HoldsModule } from '../holds/holds.module';
import { SeatCacheModule } from '../seat-cache/seat-cache.module';
import { TimetableModule } from '../timetable/timetable.module';
import { CacheCheck } from './cache-check';
import { InventoryAuditor } from './inventory-auditor';

@Module({
  imports: [HoldsModule, SeatCacheModule, TimetableModule],
  controllers: [AuditController],
  providers: [CacheCheck, { provide: Auditor, useClass: InventoryAuditor }],
})
export class AuditModule {}
