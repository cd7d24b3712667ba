import { migrate } from '@railseat/mysql';
import { runMain } from '@railseat/runtime';
import { ticketSchema } from './schema';

runMain(() => migrate(ticketSchema));
