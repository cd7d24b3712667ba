import { Column, Entity, PrimaryColumn } from 'typeorm';

/**
 * The passengers of a waitlist entry, kept for the order that it may become. It is written before
 * `ticket` is asked, and a refused key may come again with other people, hence the fingerprint.
 */
@Entity('waiting_parties')
export class WaitingPartyEntity {
  @PrimaryColumn('varchar', { name: 'entry_id', length: 40, collation: 'ascii_bin' })
  entryId!: string;

  @PrimaryColumn('varchar', { length: 40, collation: 'ascii_bin' })
  fingerprint!: string;

  @Column('varchar', { name: 'customer_id', length: 257 })
  customerId!: string;

  /** The JSON of a list of `Passenger`. */
  @Column('text')
  passengers!: string;

  @Column('datetime', { name: 'created_at', precision: 3 })
  createdAt!: Date;
}
