import { serve } from '@railseat/http';
import { limitHeapGrowth, readSettings, runMain, setting } from '@railseat/runtime';
import { serveAsyncApi } from './commands/asyncapi';
import { CommandServer } from './commands/command-server';
import { allowConsoleOrigins } from './console-cors';
import { OrderModule } from './order.module';

runMain(() => {
  // Little is live, so a collection is cheap.
  limitHeapGrowth(100);
  const { orderPort } = readSettings({ orderPort: setting.port().default(3002) });
  return serve(OrderModule, {
    title: 'railseat order',
    port: orderPort,
    prepare: async (app) => {
      allowConsoleOrigins(app);
      serveAsyncApi(app);
      app.connectMicroservice({ strategy: app.get(CommandServer) });
      await app.init();
      await app.startAllMicroservices();
    },
  });
});
