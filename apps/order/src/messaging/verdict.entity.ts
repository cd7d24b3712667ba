import { Column, Entity, PrimaryColumn } from 'typeorm';

/** How a request that came through Kafka ended, so that a redelivery ends the same way. */
@Entity('verdicts')
export class VerdictEntity {
  @PrimaryColumn({ type: 'varchar', length: 64, collation: 'ascii_bin' })
  id!: string;

  /** The JSON of a `Verdict`. */
  @Column('text')
  contents!: string;

  @Column('datetime', { name: 'decided_at', precision: 3 })
  decidedAt!: Date;
}
