import type { MigrationInterface, QueryRunner } from 'typeorm';

export class CreateOrderDocuments1798000006000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE IF NOT EXISTS order_documents (
        document_hash char(22) COLLATE ascii_bin NOT NULL,
        order_id varchar(40) COLLATE ascii_bin NOT NULL,
        PRIMARY KEY (document_hash, order_id)
      )`);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE order_documents');
  }
}
