import type { MigrationInterface, QueryRunner } from 'typeorm';

/** Lets a change of one train find its sold runs without reading every other's. */
export class IndexRunsByTrain1798000003000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    const found = (await runner.query(
      `SHOW INDEX FROM runs WHERE key_name = 'by_train'`,
    )) as unknown[];
    if (found.length === 0)
      await runner.query('CREATE INDEX by_train ON runs (train, service_date)');
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP INDEX by_train ON runs');
  }
}
