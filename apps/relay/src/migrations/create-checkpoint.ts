import type { MigrationInterface, QueryRunner } from 'typeorm';

export class CreateCheckpoint1798000000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE IF NOT EXISTS checkpoint (
        id tinyint NOT NULL PRIMARY KEY CHECK (id = 1),
        gtid_set mediumtext NOT NULL,
        saved_at timestamp(3) NOT NULL DEFAULT CURRENT_TIMESTAMP(3) ON UPDATE CURRENT_TIMESTAMP(3)
      )`);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE checkpoint');
  }
}
