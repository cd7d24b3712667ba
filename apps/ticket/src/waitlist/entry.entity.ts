import type { EntryView } from '@railseat/contracts';
import { Column, Entity, Index, PrimaryColumn, PrimaryGeneratedColumn } from 'typeorm';

@Entity('waitlist_entries')
export class EntryEntity {
  /** The order of service. */
  @PrimaryGeneratedColumn({ type: 'bigint', unsigned: true })
  seq!: number;

  @Index('by_id', { unique: true })
  @Column({ type: 'varchar', length: 40, collation: 'ascii_bin' })
  id!: string;

  @Index('by_customer')
  @Column('varchar', { name: 'customer_id', length: 257 })
  customerId!: string;

  @Column({ type: 'varchar', length: 16, collation: 'ascii_bin' })
  status!: EntryView['status'];

  /** The deadline, for as long as it is waiting. */
  @Index('by_due_at')
  @Column('datetime', { name: 'due_at', precision: 3, nullable: true })
  dueAt!: Date | null;

  /** The JSON of `EntryTerms`. */
  @Column('text')
  terms!: string;
}

/** A waiting entry's place in one queue. Entries that want the same seats of a run share a shape. */
@Entity('waitlist_queues')
export class QueuePlaceEntity {
  @PrimaryColumn('varchar', { name: 'run_id', length: 64, collation: 'ascii_bin' })
  runId!: string;

  @PrimaryColumn('varchar', { length: 700 })
  shape!: string;

  @PrimaryColumn('bigint', { name: 'entry_seq', unsigned: true })
  entrySeq!: number;
}
