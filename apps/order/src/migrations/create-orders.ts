import type { MigrationInterface, QueryRunner } from 'typeorm';

export class CreateOrders1798000001000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE IF NOT EXISTS orders (
        seq bigint unsigned NOT NULL AUTO_INCREMENT PRIMARY KEY,
        id varchar(40) COLLATE ascii_bin NOT NULL,
        customer_id varchar(257) NULL,
        status varchar(16) COLLATE ascii_bin NOT NULL,
        due_at datetime(3) NULL,
        contents mediumtext NULL,
        UNIQUE KEY by_id (id),
        KEY by_customer (customer_id),
        KEY by_due_at (due_at)
      )`);
    await runner.query(`
      CREATE TABLE IF NOT EXISTS payments (
        seq bigint unsigned NOT NULL AUTO_INCREMENT PRIMARY KEY,
        id varchar(128) NOT NULL,
        order_id varchar(40) COLLATE ascii_bin NOT NULL,
        amount bigint NOT NULL,
        currency char(3) COLLATE ascii_bin NOT NULL,
        status varchar(16) COLLATE ascii_bin NOT NULL,
        change_id varchar(64) NULL,
        received_at datetime(3) NOT NULL,
        UNIQUE KEY by_id (id),
        KEY by_order (order_id)
      )`);
    await runner.query(`
      CREATE TABLE IF NOT EXISTS refunds (
        seq bigint unsigned NOT NULL AUTO_INCREMENT PRIMARY KEY,
        id varchar(64) COLLATE ascii_bin NOT NULL,
        order_id varchar(40) COLLATE ascii_bin NOT NULL,
        payment_id varchar(128) NOT NULL,
        amount bigint NOT NULL,
        currency char(3) COLLATE ascii_bin NOT NULL,
        reason varchar(32) COLLATE ascii_bin NOT NULL,
        status varchar(16) COLLATE ascii_bin NOT NULL,
        requested_at datetime(3) NOT NULL,
        UNIQUE KEY by_id (id),
        KEY by_order (order_id)
      )`);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE refunds, payments, orders');
  }
}
