import type { HoldKind, HoldStatus } from '@railseat/contracts';
import { Column, Entity, Index, PrimaryColumn, PrimaryGeneratedColumn } from 'typeorm';

@Entity('holds')
export class HoldEntity {
  @PrimaryGeneratedColumn({ type: 'bigint', unsigned: true })
  seq!: number;

  @Index('by_id', { unique: true })
  @Column({ type: 'varchar', length: 40, collation: 'ascii_bin' })
  id!: string;

  @Index('by_run')
  @Column({ type: 'varchar', name: 'run_id', length: 64, collation: 'ascii_bin' })
  runId!: string;

  @Column({ type: 'varchar', length: 16, collation: 'ascii_bin' })
  status!: HoldStatus;

  @Column({ type: 'varchar', length: 16, collation: 'ascii_bin' })
  kind!: HoldKind;

  @Column('int', { unsigned: true })
  version!: number;

  @Column('datetime', { name: 'created_at', precision: 3 })
  createdAt!: Date;

  /** The JSON of `HoldTerms`. */
  @Column('mediumtext')
  terms!: string;
}

/** Tells `order` to read a hold again. It is deleted once `order` has. */
@Entity('hold_notices')
export class HoldNoticeEntity {
  @PrimaryGeneratedColumn({ type: 'bigint', unsigned: true })
  seq!: number;

  @Column({ type: 'varchar', name: 'hold_id', length: 40, collation: 'ascii_bin' })
  holdId!: string;
}

/** One row: `order` has checked that every hold up to here has its order. */
@Entity('hold_review')
export class HoldReviewEntity {
  @PrimaryColumn('tinyint', { unsigned: true })
  id!: number;

  @Column('bigint', { name: 'through_seq', unsigned: true })
  throughSeq!: number;
}

/** A customer or a passenger, by a hash, with the holds that count for the booking rules. */
@Entity('holders')
export class HolderEntity {
  @PrimaryColumn('varchar', { length: 24, collation: 'ascii_bin' })
  id!: string;

  /** Separated by commas. */
  @Column('mediumtext', { name: 'hold_ids' })
  holdIds!: string;
}
