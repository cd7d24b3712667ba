import { Column, Entity, Index, PrimaryColumn } from 'typeorm';

/** Appears at a run's first change. Whatever changes the run's seats or holds locks it first. */
@Entity('runs')
@Index('by_train', ['train', 'serviceDate'])
export class RunEntity {
  @PrimaryColumn('varchar', { length: 64, collation: 'ascii_bin' })
  id!: string;

  @Column('varchar', { length: 64 })
  train!: string;

  @Column('date', { name: 'service_date' })
  serviceDate!: string;

  @Column('tinyint', { name: 'leg_count', unsigned: true })
  legCount!: number;

  /** 1 if its masks were deleted, so that their absence does not mean that all is free. */
  @Column('tinyint', { name: 'is_pruned', unsigned: true, default: 0 })
  isPruned!: number;
}
