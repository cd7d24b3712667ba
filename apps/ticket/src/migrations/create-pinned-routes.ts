import type { MigrationInterface, QueryRunner } from 'typeorm';

export class CreatePinnedRoutes1798000006500 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE IF NOT EXISTS pinned_routes (
        from_place varchar(200) COLLATE utf8mb4_bin NOT NULL,
        to_place varchar(200) COLLATE utf8mb4_bin NOT NULL,
        boarding_date varchar(10) COLLATE ascii_bin NOT NULL,
        PRIMARY KEY (from_place, to_place, boarding_date)
      )`);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE pinned_routes');
  }
}
