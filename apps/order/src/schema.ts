import { CreateOutbox1798000000000, OutboxEntity, type Schema } from '@railseat/mysql';
import { CreateOrders1798000001000 } from './migrations/create-orders';
import { OrderEntity } from './orders/order.entity';
import { PaymentEntity, RefundEntity } from './payments/payment.entity';

export const orderSchema: Schema = {
  service: 'order',
  entities: [OutboxEntity, OrderEntity, PaymentEntity, RefundEntity],
  migrations: [CreateOutbox1798000000000, CreateOrders1798000001000],
};
