import type { MigrationInterface, QueryRunner } from 'typeorm';

export class CreateWaitingParties1798000002000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE IF NOT EXISTS waiting_parties (
        entry_id varchar(40) COLLATE ascii_bin NOT NULL,
        fingerprint varchar(40) COLLATE ascii_bin NOT NULL,
        customer_id varchar(257) NOT NULL,
        passengers text NOT NULL,
        created_at datetime(3) NOT NULL,
        PRIMARY KEY (entry_id, fingerprint)
      )`);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE waiting_parties');
  }
}
