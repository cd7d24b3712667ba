import type { MigrationInterface, QueryRunner } from 'typeorm';

export class CreateOperatorActions1798000005000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE IF NOT EXISTS operator_actions (
        seq bigint unsigned NOT NULL AUTO_INCREMENT PRIMARY KEY,
        id varchar(40) COLLATE ascii_bin NOT NULL,
        run_id varchar(64) COLLATE ascii_bin NOT NULL,
        train varchar(64) NOT NULL,
        record mediumtext NOT NULL,
        tickets longtext NOT NULL,
        UNIQUE KEY by_id_and_run (id, run_id),
        KEY by_run (run_id),
        KEY by_train (train)
      )`);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE operator_actions');
  }
}
