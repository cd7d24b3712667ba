import { type DynamicModule, Module } from '@nestjs/common';
import { Clock, registerHealthCheck } from '@railseat/runtime';
import { openDataSource, type Schema } from './data-source';
import { Database } from './database';
import { OutboxEntity } from './outbox';
import { OutboxPruner } from './outbox-pruner';

@Module({})
export class DatabaseModule {
  static forRoot(schema: Schema): DynamicModule {
    const useFactory = async (): Promise<Database> => {
      const database = new Database(await openDataSource(schema));
      registerHealthCheck({ name: 'mysql', essential: true, probe: () => database.write('DO 1') });
      return database;
    };
    const pruner = {
      provide: OutboxPruner,
      inject: [Database, Clock],
      useFactory: (database: Database, clock: Clock) => new OutboxPruner(database, clock),
    };
    const hasOutbox = Object.values(schema.entities ?? []).includes(OutboxEntity);
    return {
      module: DatabaseModule,
      global: true,
      providers: [{ provide: Database, useFactory }, ...(hasOutbox ? [pruner] : [])],
      exports: [Database],
    };
  }
}
