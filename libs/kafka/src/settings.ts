import { readSettings, setting } from '@railseat/runtime';
import { z } from 'zod';

const MAX_REPLICATION = 9;

export interface KafkaSettings {
  readonly kafkaBrokers: string[];
  /** For the topics that railseat creates. The default is 3, or every broker of a smaller cluster. */
  readonly kafkaReplication?: number | undefined;
}

export function readKafkaSettings(): KafkaSettings {
  return readSettings({
    kafkaBrokers: setting.list(z.string().regex(/^[^\s:/]+:\d{1,5}$/, 'must list host:port')),
    kafkaReplication: setting.integer(1, MAX_REPLICATION).optional(),
  });
}
