import {
  readSettings,
  readTlsSettings,
  setting,
  SettingsError,
  type TlsFiles,
} from '@railseat/runtime';
import type { SASLOptions } from 'kafkajs';
import { z } from 'zod';

const MAX_REPLICATION = 9;

export interface KafkaSettings {
  readonly kafkaBrokers: string[];
  /** For the topics that railseat creates. The default is 3, or every broker of a smaller cluster. */
  readonly kafkaReplication?: number | undefined;
  readonly ssl?: TlsFiles;
  readonly sasl?: SASLOptions;
}

export function readKafkaSettings(env: NodeJS.ProcessEnv = process.env): KafkaSettings {
  const cluster = readSettings(
    {
      kafkaBrokers: setting.list(z.string().regex(/^[^\s:/]+:\d{1,5}$/, 'must list host:port')),
      kafkaReplication: setting.integer(1, MAX_REPLICATION).optional(),
    },
    env,
  );
  return { ...cluster, ssl: readTlsSettings('kafka', env), sasl: readLogin(env) };
}

function readLogin(env: NodeJS.ProcessEnv): SASLOptions | undefined {
  const {
    kafkaSasl: mechanism,
    kafkaUsername: username,
    kafkaPassword: password,
  } = readSettings(
    {
      kafkaSasl: z
        .string()
        .toLowerCase()
        .pipe(z.enum(['plain', 'scram-sha-256', 'scram-sha-512']))
        .optional(),
      kafkaUsername: z.string().optional(),
      kafkaPassword: z.string().optional(),
    },
    env,
  );
  if (mechanism && username && password) return { mechanism, username, password };
  if (!mechanism && !username && !password) return undefined;
  throw new SettingsError(
    'Set all of RAILSEAT_KAFKA_SASL, RAILSEAT_KAFKA_USERNAME and RAILSEAT_KAFKA_PASSWORD, or none',
  );
}
