import { cp, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { eventually } from '../../support';
import type { Rig } from '../rig/rig';
import { PATIENCE_MS, type Round } from '../round';
import type { Fault } from '../trial';
import { COMMITS, trapsAround } from './processes';

const DEADLOCKS_EACH = 3;

/** Waits until a call has been answered with 503 from now on. */
async function turnedAway({ history }: Round) {
  const count = () =>
    history.calls.flatMap(({ attempts }) => attempts).filter(({ status }) => status === 503).length;
  const before = count();
  await eventually(() => count() > before, PATIENCE_MS);
}

async function deadlockCount(rig: Rig): Promise<number> {
  const query = "SELECT count FROM information_schema.innodb_metrics WHERE name = 'lock_deadlocks'";
  return (await rig.sql(query))[0].count;
}

/** Takes locks in the opposite order to a service's. MySQL undoes the smaller transaction: theirs. */
async function deadlock(rig: Rig, takenLast: string, takenFirst: string) {
  const before = await deadlockCount(rig);
  await eventually(async () => {
    const rival = await rig.mysql.getConnection();
    try {
      await rival.query(`BEGIN; INSERT INTO scratch.ballast
        WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 900) SELECT i FROM n`);
      await rival.query(`${takenLast} FOR UPDATE`);
      const waits = "SHOW GLOBAL STATUS LIKE 'Innodb_row_lock_current_waits'";
      await eventually(async () => (await rig.sql(waits))[0].Value > 0);
      await rival.query(`${takenFirst} FOR UPDATE`);
    } finally {
      await rival.query('ROLLBACK');
      rival.release();
    }
    return (await deadlockCount(rig)) >= before + DEADLOCKS_EACH;
  }, PATIENCE_MS);
}

export const MYSQL_FAULTS = {
  'mysql-killed': {
    what: '`kill -9` of MySQL',
    async strike(round) {
      await round.rig.part('mysql').kill();
      await turnedAway(round);
      await round.rig.part('mysql').start();
    },
  },

  'mysql-stalled': {
    what: 'SIGSTOP of MySQL, until calls have timed out',
    async strike(round) {
      round.rig.part('mysql').pause();
      await turnedAway(round);
      round.rig.part('mysql').resume();
    },
  },

  'mysql-cut-during-commit': {
    what: 'The connection breaks before and after the `COMMIT` of every step of every operation',
    async strike({ rig }) {
      for (const trap of trapsAround(Object.values(COMMITS).flat()))
        (await rig.network.catch(trap)).cut();
    },
  },

  'mysql-deadlocks': {
    what: 'Another client makes each service the victim of deadlocks',
    async strike({ rig, trains }) {
      await rig.sql(`CREATE DATABASE IF NOT EXISTS scratch;
        CREATE TABLE IF NOT EXISTS scratch.ballast (i int PRIMARY KEY)`);
      const runIds = rig.mysql.escape(trains.map(({ runId }) => runId));
      await deadlock(
        rig,
        `SELECT 1 FROM railseat_ticket.seat_pages WHERE run_id IN (${runIds})`,
        `SELECT 1 FROM railseat_ticket.runs WHERE id IN (${runIds})`,
      );
      await deadlock(
        rig,
        'SELECT 1 FROM railseat_order.outbox ORDER BY seq DESC LIMIT 1',
        'SELECT status FROM railseat_order.orders ORDER BY seq DESC LIMIT 200',
      );
    },
  },

  'mysql-restored': {
    what: 'Both databases go back to a backup, while Redis and the services live on',
    async strike(round) {
      const { rig, history } = round;
      const mysql = rig.part('mysql');
      const [data, backup] = ['data', 'backup'].map((name) => join(rig.stack.dir, 'mysql', name));
      const backupMs = round.now();
      // A copy of the files at one moment, as a snapshot of the disk would be.
      mysql.pause();
      await cp(data!, backup!, { recursive: true }).finally(() => mysql.resume());
      await round.progress();
      const lostOrder = history.succeeded('order', backupMs).at(-1)!.answer.id;
      await round.reserve();
      const lostTrain = round.trains.pop()!;

      await mysql.kill();
      await rm(data!, { recursive: true });
      await rename(backup!, data!);
      for (const { actor, endMs } of history.calls)
        if (endMs >= backupMs && !actor.endsWith('operator')) round.forgotten.add(actor);
      await mysql.start();
      const query = 'SELECT id FROM railseat_order.orders WHERE id = ?';
      expect(await eventually(() => rig.sql(query, [lostOrder]))).toEqual([]);
      for (const copy of rig.copiesOf('ticket')) {
        const show = () => rig.http(copy).get(`/v1/runs/${lostTrain.runId}`);
        await eventually(async () => (await show()).status === 404);
      }
    },
  },
} satisfies Record<string, Fault>;
