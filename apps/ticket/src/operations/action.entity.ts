import { Column, Entity, Index, PrimaryGeneratedColumn } from 'typeorm';

/** What one action of the operator did to one run. It commits with the change itself. */
@Entity('operator_actions')
@Index('by_id_and_run', ['id', 'runId'], { unique: true })
export class ActionEntity {
  @PrimaryGeneratedColumn({ type: 'bigint', unsigned: true })
  seq!: number;

  @Column({ type: 'varchar', length: 40, collation: 'ascii_bin' })
  id!: string;

  @Index('by_run')
  @Column({ type: 'varchar', name: 'run_id', length: 64, collation: 'ascii_bin' })
  runId!: string;

  @Index('by_train')
  @Column('varchar', { length: 64 })
  train!: string;

  /** The JSON of an `ActionRecord`. */
  @Column('mediumtext')
  record!: string;

  /** The JSON of its `TouchedTicket`s, which a listing need not read. */
  @Column('longtext')
  tickets!: string;
}
