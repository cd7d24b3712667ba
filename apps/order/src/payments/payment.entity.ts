import type { PaymentView, RefundView } from '@railseat/contracts';
import { Column, Entity, Index, PrimaryGeneratedColumn } from 'typeorm';

abstract class MoneyRecord {
  @PrimaryGeneratedColumn({ type: 'bigint', unsigned: true })
  seq!: number;

  @Column({ type: 'varchar', name: 'order_id', length: 40, collation: 'ascii_bin' })
  orderId!: string;

  /** In minor units. */
  @Column('bigint')
  amount!: number;

  @Column({ type: 'char', length: 3, collation: 'ascii_bin' })
  currency!: string;
}

@Entity('payments')
@Index('by_order', ['orderId'])
export class PaymentEntity extends MoneyRecord {
  /** The payment service's own id. It is unique, so that one payment cannot pay two orders. */
  @Index('by_id', { unique: true })
  @Column('varchar', { length: 128 })
  id!: string;

  @Column({ type: 'varchar', length: 16, collation: 'ascii_bin' })
  status!: PaymentView['status'];

  /** Null if it is for the order itself. */
  @Column('varchar', { name: 'change_id', length: 64, nullable: true })
  changeId!: string | null;

  @Column('datetime', { name: 'received_at', precision: 3 })
  receivedAt!: Date;
}

@Entity('refunds')
@Index('by_order', ['orderId'])
export class RefundEntity extends MoneyRecord {
  @Index('by_id', { unique: true })
  @Column({ type: 'varchar', length: 64, collation: 'ascii_bin' })
  id!: string;

  @Column('varchar', { name: 'payment_id', length: 128 })
  paymentId!: string;

  @Column({ type: 'varchar', length: 32, collation: 'ascii_bin' })
  reason!: RefundView['reason'];

  @Column({ type: 'varchar', length: 16, collation: 'ascii_bin' })
  status!: RefundView['status'];

  @Column('datetime', { name: 'requested_at', precision: 3 })
  requestedAt!: Date;
}

export type Payment = Omit<PaymentEntity, 'seq'>;
export type Refund = Omit<RefundEntity, 'seq'>;
