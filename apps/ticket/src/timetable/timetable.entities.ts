import type { Changes } from '@railseat/timetable';
import { Column, Entity, Index, PrimaryColumn, PrimaryGeneratedColumn } from 'typeorm';

export type List = keyof Changes;
export const LISTS = [
  'stations',
  'consists',
  'trains',
  'pins',
  'controls',
] as const satisfies List[];

/** One row. Sales share its lock, and a publisher takes it alone to switch the revision. */
@Entity('timetable_head')
export class TimetableHeadEntity {
  @PrimaryColumn('tinyint', { unsigned: true })
  id!: number;

  @Column('int', { unsigned: true })
  revision!: number;
}

@Entity('timetable_revisions')
export class TimetableRevisionEntity {
  @PrimaryColumn('int', { unsigned: true })
  revision!: number;

  /** Random, because a number is used again after a backup is restored. */
  @Column('varchar', { length: 36 })
  stamp!: string;

  @Column('datetime', { name: 'published_at', precision: 3 })
  publishedAt!: Date;
}

/** One version of a station, consist, train, pin or run's controls. It is never updated; a later one overrides it. */
@Entity('timetable_entries')
@Index('by_name', ['list', 'name', 'revision'])
export class TimetableEntryEntity {
  @PrimaryGeneratedColumn({ type: 'bigint', unsigned: true })
  id!: number;

  @Index('by_revision')
  @Column('int', { unsigned: true })
  revision!: number;

  @Column('enum', { enum: LISTS })
  list!: List;

  @Column('varchar', { length: 128 })
  name!: string;

  /** JSON, or null where the revision removed it. */
  @Column('longtext', { nullable: true })
  definition!: string | null;
}

/** A hold that a published change has disrupted, until its order has been sent word. */
@Entity('timetable_disruptions')
export class TimetableDisruptionEntity {
  @PrimaryGeneratedColumn({ type: 'bigint', unsigned: true })
  seq!: number;

  @Column('varchar', { name: 'hold_id', length: 40 })
  holdId!: string;

  @Column('varchar', { name: 'run_id', length: 64 })
  runId!: string;

  @Column('varchar', { length: 255 })
  reason!: string;
}

export const TIMETABLE_ENTITIES = [
  TimetableDisruptionEntity,
  TimetableHeadEntity,
  TimetableRevisionEntity,
  TimetableEntryEntity,
];
