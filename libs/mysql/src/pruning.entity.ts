import { Column, Entity, type MigrationInterface, PrimaryColumn, type QueryRunner } from 'typeorm';

/** How far a rule of pruning has got in its pass. */
@Entity('pruning')
export class PruningEntity {
  @PrimaryColumn('varchar', { length: 64 })
  rule!: string;

  @Column('varchar', { length: 128 })
  position!: string;

  /** When its next step may begin. */
  @Column('datetime', { name: 'due_at', precision: 3 })
  dueAt!: Date;
}

export class CreatePruning1798000008100 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE IF NOT EXISTS pruning (
        rule varchar(64) NOT NULL PRIMARY KEY,
        position varchar(128) NOT NULL,
        due_at datetime(3) NOT NULL
      )`);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE pruning');
  }
}
