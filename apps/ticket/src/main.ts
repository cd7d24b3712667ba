import { serve } from '@railseat/http';
import { readSettings, runMain, setting } from '@railseat/runtime';
import { TicketModule } from './ticket.module';

runMain(() => {
  const { ticketPort } = readSettings({ ticketPort: setting.port().default(3001) });
  return serve(TicketModule, { title: 'railseat ticket', port: ticketPort });
});
