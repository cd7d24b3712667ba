import type { MigrationInterface, QueryRunner } from 'typeorm';

export class CreateWaitlist1798000004000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE IF NOT EXISTS waitlist_entries (
        seq bigint unsigned NOT NULL AUTO_INCREMENT PRIMARY KEY,
        id varchar(40) COLLATE ascii_bin NOT NULL,
        customer_id varchar(257) NOT NULL,
        status varchar(16) COLLATE ascii_bin NOT NULL,
        due_at datetime(3) NULL,
        terms text NOT NULL,
        UNIQUE KEY by_id (id),
        KEY by_customer (customer_id),
        KEY by_due_at (due_at)
      )`);
    await runner.query(`
      CREATE TABLE IF NOT EXISTS waitlist_queues (
        run_id varchar(64) COLLATE ascii_bin NOT NULL,
        shape varchar(700) NOT NULL,
        entry_seq bigint unsigned NOT NULL,
        PRIMARY KEY (run_id, shape, entry_seq)
      )`);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE waitlist_queues, waitlist_entries');
  }
}
