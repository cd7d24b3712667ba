import { serve } from '@railseat/http';
import { readSettings, runMain, setting } from '@railseat/runtime';
import { allowConsoleOrigins } from './console-cors';
import { OrderModule } from './order.module';

runMain(() => {
  const { orderPort } = readSettings({ orderPort: setting.port().default(3002) });
  return serve(OrderModule, {
    title: 'railseat order',
    port: orderPort,
    prepare: allowConsoleOrigins,
  });
});
