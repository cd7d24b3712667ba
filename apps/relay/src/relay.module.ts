import { Module } from '@nestjs/common';
import { ServiceModule } from '@railseat/http';
import { KafkaCluster } from '@railseat/kafka';
import { DatabaseModule } from '@railseat/mysql';
import { BacklogController } from './backlog/backlog.controller';
import { BacklogService } from './backlog/backlog.service';
import { Routes } from './delivery/routes';
import { Relay } from './relay';
import { relaySchema } from './schema';

@Module({
  imports: [ServiceModule, DatabaseModule.forRoot(relaySchema)],
  controllers: [BacklogController],
  providers: [
    { provide: KafkaCluster, useFactory: () => new KafkaCluster('railseat-relay') },
    Routes,
    Relay,
    BacklogService,
  ],
})
export class RelayModule {}
