import { type DynamicModule, Module } from '@nestjs/common';
import { Clock, registerHealthCheck } from '@railseat/runtime';
import { openDataSource, type Schema } from './data-source';
import { Database } from './database';
import { oldEvents } from './prune-rules';
import { Pruner } from './pruner';
import { PruningEntity } from './pruning.entity';

@Module({})
export class DatabaseModule {
  static forRoot(schema: Schema): DynamicModule {
    const useFactory = async (): Promise<Database> => {
      const database = new Database(await openDataSource(schema));
      registerHealthCheck({ name: 'mysql', essential: true, probe: () => database.write('DO 1') });
      return database;
    };
    const pruner = {
      provide: Pruner,
      inject: [Database, Clock],
      useFactory: (database: Database, clock: Clock): Pruner => {
        const made = new Pruner(database, clock);
        made.add(oldEvents(database));
        return made;
      },
    };
    const pruners = Object.values(schema.entities ?? []).includes(PruningEntity) ? [pruner] : [];
    return {
      module: DatabaseModule,
      global: true,
      providers: [{ provide: Database, useFactory }, ...pruners],
      exports: [Database, ...pruners],
    };
  }
}
