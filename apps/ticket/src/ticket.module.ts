import { Module } from '@nestjs/common';
import { ServiceModule } from '@railseat/http';
import { DatabaseModule } from '@railseat/mysql';
import { AuditModule } from './audit/audit.module';
import { HoldsModule } from './holds/holds.module';
import { ReconcileModule } from './reconcile/reconcile.module';
import { PolicyModule } from './policy/policy.module';
import { ticketSchema } from './schema';
import { SearchModule } from './search/search.module';
import { TimetableModule } from './timetable/timetable.module';

@Module({
  imports: [
    ServiceModule,
    DatabaseModule.forRoot(ticketSchema),
    PolicyModule,
    TimetableModule,
    HoldsModule,
    SearchModule,
    AuditModule,
    ReconcileModule,
  ],
})
export class TicketModule {}
