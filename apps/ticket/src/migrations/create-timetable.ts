import type { MigrationInterface, QueryRunner } from 'typeorm';

export class CreateTimetable1798000001000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE IF NOT EXISTS timetable_head (
        id tinyint unsigned NOT NULL PRIMARY KEY,
        revision int unsigned NOT NULL
      )`);
    await runner.query(`
      CREATE TABLE IF NOT EXISTS timetable_revisions (
        revision int unsigned NOT NULL PRIMARY KEY,
        stamp varchar(36) NOT NULL,
        published_at datetime(3) NOT NULL
      )`);
    await runner.query(`
      CREATE TABLE IF NOT EXISTS timetable_entries (
        id bigint unsigned NOT NULL AUTO_INCREMENT PRIMARY KEY,
        revision int unsigned NOT NULL,
        list enum('stations', 'consists', 'trains', 'pins', 'controls') NOT NULL,
        name varchar(128) NOT NULL,
        definition longtext NULL,
        KEY by_name (list, name, revision),
        KEY by_revision (revision)
      )`);
    await runner.query(`
      CREATE TABLE IF NOT EXISTS timetable_disruptions (
        seq bigint unsigned NOT NULL AUTO_INCREMENT PRIMARY KEY,
        hold_id varchar(40) NOT NULL,
        run_id varchar(64) NOT NULL,
        reason varchar(255) NOT NULL
      )`);
    await runner.query(`INSERT IGNORE INTO timetable_revisions VALUES (0, '', '1970-01-01')`);
    await runner.query('INSERT IGNORE INTO timetable_head VALUES (1, 0)');
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(
      'DROP TABLE timetable_head, timetable_revisions, timetable_entries, timetable_disruptions',
    );
  }
}
