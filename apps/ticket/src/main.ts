import { serve } from '@railseat/http';
import { rpcServerOptions } from '@railseat/rpc';
import { limitHeapGrowth, readSettings, runMain, setting } from '@railseat/runtime';
import { TicketModule } from './ticket.module';

runMain(() => {
  // It keeps the whole timetable, and little of its garbage grows old.
  limitHeapGrowth(50);
  const { ticketPort } = readSettings({ ticketPort: setting.port().default(3001) });
  return serve(TicketModule, {
    title: 'railseat ticket',
    port: ticketPort,
    prepare: async (app, host) => {
      app.connectMicroservice(rpcServerOptions(host));
      // The timetable must be loaded before the first call comes in.
      await app.init();
      await app.startAllMicroservices();
    },
  });
});
