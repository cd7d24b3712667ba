import { migrate } from '@railseat/mysql';
import { runMain } from '@railseat/runtime';
import { orderSchema } from './schema';

runMain(() => migrate(orderSchema));
