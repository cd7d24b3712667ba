import { Module } from '@nestjs/common';
import { ServiceModule } from '@railseat/http';
import { DatabaseModule } from '@railseat/mysql';
import { ticketSchema } from './schema';

@Module({
  imports: [ServiceModule, DatabaseModule.forRoot(ticketSchema)],
})
export class TicketModule {}
