import { serve } from '@railseat/http';
import { limitHeapGrowth, readSettings, runMain, setting } from '@railseat/runtime';
import { RelayModule } from './relay.module';

runMain(() => {
  limitHeapGrowth(200);
  const { relayPort } = readSettings({ relayPort: setting.port().default(3003) });
  return serve(RelayModule, { title: 'railseat relay', port: relayPort });
});
