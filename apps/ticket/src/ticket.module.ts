import { Module } from '@nestjs/common';
import { ServiceModule } from '@railseat/http';
import { DatabaseModule } from '@railseat/mysql';
import { ticketSchema } from './schema';
import { TimetableModule } from './timetable/timetable.module';

@Module({
  imports: [ServiceModule, DatabaseModule.forRoot(ticketSchema), TimetableModule],
})
export class TicketModule {}
