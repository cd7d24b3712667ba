import {
  CreateOutbox1798000000000,
  CreatePruning1798000008100,
  OutboxEntity,
  PruningEntity,
  type Schema,
} from '@railseat/mysql';
import { OrderDocumentEntity } from './admin/order-document.entity';
import { CreateOrderDocuments1798000006000 } from './migrations/create-order-documents';
import { CreateOrders1798000001000 } from './migrations/create-orders';
import { VerdictEntity } from './messaging/verdict.entity';
import { CreateVerdicts1798000007000 } from './migrations/create-verdicts';
import { OrderEntity } from './orders/order.entity';
import { PaymentEntity, RefundEntity } from './payments/payment.entity';
import { CreateWaitingParties1798000002000 } from './migrations/create-waiting-parties';
import { WaitingPartyEntity } from './waitlist/waiting-party.entity';

export const orderSchema: Schema = {
  service: 'order',
  entities: [
    OutboxEntity,
    PruningEntity,
    OrderEntity,
    OrderDocumentEntity,
    PaymentEntity,
    RefundEntity,
    WaitingPartyEntity,
    VerdictEntity,
  ],
  migrations: [
    CreateOutbox1798000000000,
    CreatePruning1798000008100,
    CreateOrders1798000001000,
    CreateWaitingParties1798000002000,
    CreateOrderDocuments1798000006000,
    CreateVerdicts1798000007000,
  ],
};
