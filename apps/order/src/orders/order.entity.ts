import { Column, Entity, Index, PrimaryGeneratedColumn } from 'typeorm';
import type { OrderStatus } from './order';

/**
 * An order, or the tombstone of one that never arrived and whose hold was released. They share a
 * table so that the unique id lets only one of the two exist.
 */
@Entity('orders')
export class OrderEntity {
  @PrimaryGeneratedColumn({ type: 'bigint', unsigned: true })
  seq!: number;

  @Index('by_id', { unique: true })
  @Column({ type: 'varchar', length: 40, collation: 'ascii_bin' })
  id!: string;

  @Index('by_customer')
  @Column('varchar', { name: 'customer_id', length: 257, nullable: true })
  customerId!: string | null;

  @Column({ type: 'varchar', length: 16, collation: 'ascii_bin' })
  status!: OrderStatus | 'abandoned';

  /** When the sweep must next look at it. */
  @Index('by_due_at')
  @Column('datetime', { name: 'due_at', precision: 3, nullable: true })
  dueAt!: Date | null;

  /** The JSON of `OrderContents`. */
  @Column('mediumtext', { nullable: true })
  contents!: string | null;
}
