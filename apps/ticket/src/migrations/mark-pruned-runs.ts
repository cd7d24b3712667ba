import type { MigrationInterface, QueryRunner } from 'typeorm';

export class MarkPrunedRuns1798000008200 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    if (await runner.hasColumn('runs', 'is_pruned')) return;
    await runner.query('ALTER TABLE runs ADD is_pruned tinyint unsigned NOT NULL DEFAULT 0');
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE runs DROP is_pruned');
  }
}
