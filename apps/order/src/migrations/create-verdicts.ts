import type { MigrationInterface, QueryRunner } from 'typeorm';

export class CreateVerdicts1798000007000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE IF NOT EXISTS verdicts (
        id varchar(64) COLLATE ascii_bin NOT NULL PRIMARY KEY,
        contents text NOT NULL,
        decided_at datetime(3) NOT NULL
      )`);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE verdicts');
  }
}
