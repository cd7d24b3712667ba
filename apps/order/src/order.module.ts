import { Module } from '@nestjs/common';
import { AuditController, Auditor, ServiceModule } from '@railseat/http';
import { DatabaseModule } from '@railseat/mysql';
import { OrderAuditor } from './audit/order-auditor';
import { Documents } from './orders/documents';
import { OrderDesk } from './orders/order-desk';
import { OrderPlacer } from './orders/order-placer';
import { OrderStore } from './orders/order-store';
import { OrdersController } from './orders/orders.controller';
import { Cashier } from './payments/cashier';
import { PaymentsController } from './payments/payments.controller';
import { orderSchema } from './schema';
import { Settler } from './settlement/settler';
import { Sweeper } from './settlement/sweeper';
import { TicketService } from './ticket-service/ticket-service';

@Module({
  imports: [ServiceModule, DatabaseModule.forRoot(orderSchema)],
  controllers: [OrdersController, PaymentsController, AuditController],
  providers: [
    Cashier,
    Documents,
    OrderDesk,
    OrderPlacer,
    OrderStore,
    Settler,
    Sweeper,
    TicketService,
    { provide: Auditor, useClass: OrderAuditor },
  ],
})
export class OrderModule {}
