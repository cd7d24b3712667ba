import { Entity, PrimaryColumn } from 'typeorm';

/** A route that every copy keeps warm, whatever its traffic. */
@Entity('pinned_routes')
export class PinnedRouteEntity {
  @PrimaryColumn('varchar', { name: 'from_place', length: 200, collation: 'utf8mb4_bin' })
  from!: string;

  @PrimaryColumn('varchar', { name: 'to_place', length: 200, collation: 'utf8mb4_bin' })
  to!: string;

  /** Empty for every date on sale. */
  @PrimaryColumn('varchar', { name: 'boarding_date', length: 10, collation: 'ascii_bin' })
  date!: string;
}
