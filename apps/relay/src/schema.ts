import type { Schema } from '@railseat/mysql';
import { CreateCheckpoint1798000000000 } from './migrations/create-checkpoint';

export const relaySchema: Schema = {
  service: 'relay',
  migrations: [CreateCheckpoint1798000000000],
};
