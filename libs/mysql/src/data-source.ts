import { log, readSettings } from '@railseat/runtime';
import { ConstantBackoff, handleWhen, retry } from 'cockatiel';
import { createConnection, type RowDataPacket } from 'mysql2/promise';
import { DataSource, type DataSourceOptions } from 'typeorm';
import { z } from 'zod';
import { isTransient } from './errors';
import { serverOptions } from './server-options';

export type Service = 'ticket' | 'order' | 'relay';

export interface Schema extends Pick<DataSourceOptions, 'entities' | 'migrations'> {
  readonly service: Service;
}

export const POOL_SIZE = 12;
/** MySQL drops a connection that is silent for this long, and so frees a frozen process's locks. */
export const SERVER_IDLE_LIMIT_SECONDS = 10;
const START_RETRY_MS = 500;
const MIGRATION_LOCK_SECONDS = 3600;

export function databaseNameOf(service: Service): string {
  const key = `${service}Database` as const;
  const name = z.string().regex(/^\w{1,48}$/, 'must be 1 to 48 letters, digits or underscores');
  return readSettings({ [key]: name.optional() })[key] ?? `railseat_${service}`;
}

/** Waits for MySQL, creates the service's database if need be, and migrates it. */
export function openDataSource(schema: Schema): Promise<DataSource> {
  const waiting = retry(handleWhen(isTransient), { backoff: new ConstantBackoff(START_RETRY_MS) });
  waiting.onRetry((event) => {
    if (event.attempt === 1 && 'error' in event)
      log.warn({ err: event.error }, 'Waiting for MySQL');
  });
  return waiting.execute(() => migrated(schema));
}

async function migrated({ service, entities, migrations }: Schema): Promise<DataSource> {
  const database = databaseNameOf(service);
  const server = await createConnection(serverOptions());
  try {
    // Copies that start together take turns. The lock ends with the connection.
    await server.query('DO GET_LOCK(?, ?)', [`${database}.migrate`, MIGRATION_LOCK_SECONDS]);
    const [found] = await server.query<RowDataPacket[]>(
      'SELECT 1 FROM information_schema.schemata WHERE schema_name = ?',
      [database],
    );
    // A binary collation, so that ids that differ in case or trailing spaces stay different.
    if (found.length === 0) {
      await server.query('CREATE DATABASE ?? COLLATE utf8mb4_0900_bin', [database]);
    }
    return await new DataSource({
      type: 'mysql',
      database,
      entities,
      migrations,
      migrationsRun: true,
      migrationsTransactionMode: 'none',
      poolSize: POOL_SIZE,
      timezone: 'Z',
      bigNumberStrings: false,
      trace: false,
      extra: {
        ...serverOptions(),
        // Quotes text by doubling `'`, in any SQL mode. JSON then needs no escape at each `"`.
        noBackslashEscapes: true,
        // For `Session`, which joins whole statements after their values are quoted.
        multipleStatements: true,
        // mysql2 closes idle connections only when maxIdle is below the pool's size.
        maxIdle: POOL_SIZE - 1,
        idleTimeout: (SERVER_IDLE_LIMIT_SECONDS * 1000) / 2,
      },
    }).initialize();
  } finally {
    server.destroy();
  }
}

/** The body of a service's `migrate` entry point. */
export async function migrate(schema: Schema): Promise<void> {
  const dataSource = await openDataSource(schema);
  await dataSource.destroy();
  log.info(`${databaseNameOf(schema.service)} is up to date`);
}
