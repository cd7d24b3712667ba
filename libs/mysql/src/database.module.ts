import { type DynamicModule, Module } from '@nestjs/common';
import { registerHealthCheck } from '@railseat/runtime';
import { openDataSource, type Schema } from './data-source';
import { Database } from './database';

@Module({})
export class DatabaseModule {
  static forRoot(schema: Schema): DynamicModule {
    const useFactory = async (): Promise<Database> => {
      const database = new Database(await openDataSource(schema));
      registerHealthCheck({ name: 'mysql', essential: true, probe: () => database.write('DO 1') });
      return database;
    };
    return {
      module: DatabaseModule,
      global: true,
      providers: [{ provide: Database, useFactory }],
      exports: [Database],
    };
  }
}
