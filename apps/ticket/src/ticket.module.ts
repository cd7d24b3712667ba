import { Module } from '@nestjs/common';
import { RateLimitsModule, ServiceModule } from '@railseat/http';
import { DatabaseModule } from '@railseat/mysql';
import { AuditModule } from './audit/audit.module';
import { ConsoleController } from './console/console.controller';
import { HoldsModule } from './holds/holds.module';
import { OperationsModule } from './operations/operations.module';
import { ReconcileModule } from './reconcile/reconcile.module';
import { PolicyModule } from './policy/policy.module';
import { PruningModule } from './pruning/pruning.module';
import { ticketSchema } from './schema';
import { SearchModule } from './search/search.module';
import { TimetableModule } from './timetable/timetable.module';
import { WarmingModule } from './warming/warming.module';

@Module({
  imports: [
    ServiceModule,
    RateLimitsModule,
    DatabaseModule.forRoot(ticketSchema),
    PolicyModule,
    TimetableModule,
    HoldsModule,
    SearchModule,
    WarmingModule,
    OperationsModule,
    AuditModule,
    PruningModule,
    ReconcileModule,
  ],
  controllers: [ConsoleController],
})
export class TicketModule {}
