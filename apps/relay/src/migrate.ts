import { migrate } from '@railseat/mysql';
import { runMain } from '@railseat/runtime';
import { relaySchema } from './schema';

runMain(() => migrate(relaySchema));
