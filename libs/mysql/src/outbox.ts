import type { DomainEvent } from '@railseat/contracts';
import {
  Column,
  Entity,
  type MigrationInterface,
  PrimaryGeneratedColumn,
  type QueryRunner,
} from 'typeorm';
import { datetimeOf } from './datetime';
import type { Sql } from './session';

/** An event that was committed with its cause. The relay sends it on from the binlog. */
@Entity('outbox')
export class OutboxEntity {
  @PrimaryGeneratedColumn({ type: 'bigint', unsigned: true })
  seq!: number;

  @Column('varchar', { name: 'event_id', length: 128 })
  eventId!: string;

  @Column('varchar', { length: 64 })
  topic!: string;

  @Column('varchar', { name: 'event_key', length: 64 })
  eventKey!: string;

  @Column('varchar', { length: 64 })
  type!: string;

  @Column('mediumtext')
  payload!: string;

  @Column('datetime', { name: 'created_at', precision: 3 })
  createdAt!: Date;
}

export class CreateOutbox1798000000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE IF NOT EXISTS outbox (
        seq bigint unsigned NOT NULL AUTO_INCREMENT PRIMARY KEY,
        event_id varchar(128) NOT NULL,
        topic varchar(64) NOT NULL,
        event_key varchar(64) NOT NULL,
        type varchar(64) NOT NULL,
        payload mediumtext NOT NULL,
        created_at datetime(3) NOT NULL
      )`);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE outbox');
  }
}

export async function appendEvents(
  sql: Sql,
  events: readonly DomainEvent[],
  nowMs: number,
): Promise<void> {
  if (events.length === 0) return;
  const createdAt = datetimeOf(nowMs);
  await sql.write(
    'INSERT INTO outbox (event_id, topic, event_key, type, payload, created_at) VALUES ?',
    [events.map((e) => [e.id, e.topic, e.key, e.type, JSON.stringify(e.payload), createdAt])],
  );
}
