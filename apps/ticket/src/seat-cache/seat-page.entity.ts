import { Column, Entity, PrimaryColumn } from 'typeorm';

/** The masks of 64 seats of one run. A missing row is all free. */
@Entity('seat_pages')
export class SeatPageEntity {
  @PrimaryColumn('varchar', { name: 'run_id', length: 64, collation: 'ascii_bin' })
  runId!: string;

  @PrimaryColumn('smallint', { unsigned: true })
  page!: number;

  /** Rises with every write, so that a cache can tell the later of two states. */
  @Column('bigint', { unsigned: true })
  version!: number;

  @Column('varbinary', { length: 1024 })
  masks!: Buffer;
}
