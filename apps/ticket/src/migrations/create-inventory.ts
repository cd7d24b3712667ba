import type { MigrationInterface, QueryRunner } from 'typeorm';

export class CreateInventory1798000002000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE IF NOT EXISTS runs (
        id varchar(64) COLLATE ascii_bin NOT NULL PRIMARY KEY,
        train varchar(64) NOT NULL,
        service_date date NOT NULL,
        leg_count tinyint unsigned NOT NULL,
        KEY by_train (train, service_date)
      )`);
    await runner.query(`
      CREATE TABLE IF NOT EXISTS seat_pages (
        run_id varchar(64) COLLATE ascii_bin NOT NULL,
        page smallint unsigned NOT NULL,
        version bigint unsigned NOT NULL,
        masks varbinary(1024) NOT NULL,
        PRIMARY KEY (run_id, page)
      )`);
    await runner.query(`
      CREATE TABLE IF NOT EXISTS holds (
        seq bigint unsigned NOT NULL AUTO_INCREMENT PRIMARY KEY,
        id varchar(40) COLLATE ascii_bin NOT NULL,
        run_id varchar(64) COLLATE ascii_bin NOT NULL,
        status varchar(16) COLLATE ascii_bin NOT NULL,
        kind varchar(16) COLLATE ascii_bin NOT NULL,
        version int unsigned NOT NULL,
        created_at datetime(3) NOT NULL,
        terms mediumtext NOT NULL,
        UNIQUE KEY by_id (id),
        KEY by_run (run_id)
      )`);
    await runner.query(`
      CREATE TABLE IF NOT EXISTS hold_notices (
        seq bigint unsigned NOT NULL AUTO_INCREMENT PRIMARY KEY,
        hold_id varchar(40) COLLATE ascii_bin NOT NULL
      )`);
    await runner.query(`
      CREATE TABLE IF NOT EXISTS hold_review (
        id tinyint unsigned NOT NULL PRIMARY KEY,
        through_seq bigint unsigned NOT NULL
      )`);
    await runner.query(`
      CREATE TABLE IF NOT EXISTS holders (
        id varchar(24) COLLATE ascii_bin NOT NULL PRIMARY KEY,
        hold_ids mediumtext NOT NULL
      )`);
    await runner.query('INSERT IGNORE INTO hold_review VALUES (1, 0)');
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE holders, hold_review, hold_notices, holds, seat_pages, runs');
  }
}
