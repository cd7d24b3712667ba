import { Module } from '@nestjs/common';
import { AuditController, Auditor, RateLimitsModule, ServiceModule } from '@railseat/http';
import { KafkaCluster } from '@railseat/kafka';
import { DatabaseModule } from '@railseat/mysql';
import { AdminDesk } from './admin/admin-desk';
import { AdminController } from './admin/admin.controller';
import { OrderAuditor } from './audit/order-auditor';
import { Changer } from './changes/changer';
import { ChangesController } from './changes/changes.controller';
import { CommandServer } from './commands/command-server';
import { CommandsController } from './commands/commands.controller';
import { DeadLetters } from './messaging/dead-letters';
import { Sealer } from './messaging/sealer';
import { Verdicts } from './messaging/verdicts';
import { Documents } from './orders/documents';
import { OrderDesk } from './orders/order-desk';
import { OrderPlacer } from './orders/order-placer';
import { OrderStore } from './orders/order-store';
import { OrdersController } from './orders/orders.controller';
import { Cashier } from './payments/cashier';
import { PaymentsController } from './payments/payments.controller';
import { OrderPruning } from './pruning/order-pruning';
import { OrderQueue } from './queue/order-queue';
import { QueueLine } from './queue/queue-line';
import { Refunder } from './refunds/refunder';
import { RefundsController } from './refunds/refunds.controller';
import { orderSchema } from './schema';
import { Settler } from './settlement/settler';
import { Sweeper } from './settlement/sweeper';
import { TicketService } from './ticket-service/ticket-service';
import { WaitingParties } from './waitlist/waiting-parties';
import { Waitlist } from './waitlist/waitlist';
import { WaitlistController } from './waitlist/waitlist.controller';

@Module({
  imports: [ServiceModule, RateLimitsModule, DatabaseModule.forRoot(orderSchema)],
  controllers: [
    OrdersController,
    PaymentsController,
    RefundsController,
    ChangesController,
    WaitlistController,
    AdminController,
    AuditController,
    CommandsController,
  ],
  providers: [
    AdminDesk,
    Cashier,
    Changer,
    CommandServer,
    DeadLetters,
    Documents,
    OrderDesk,
    OrderPlacer,
    OrderPruning,
    OrderQueue,
    OrderStore,
    QueueLine,
    Refunder,
    Sealer,
    Settler,
    Sweeper,
    TicketService,
    Verdicts,
    WaitingParties,
    Waitlist,
    { provide: KafkaCluster, useFactory: () => new KafkaCluster('railseat-order') },
    { provide: Auditor, useClass: OrderAuditor },
  ],
})
export class OrderModule {}
