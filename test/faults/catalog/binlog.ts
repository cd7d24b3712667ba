import { eventually } from '../../support';
import { sum } from '../checker/evidence';
import type { Rig } from '../rig/rig';
import { PATIENCE_MS } from '../round';
import type { Fault } from '../trial';
import { activeRelay, withRelaysDown } from './relays';

const LARGE_TRANSACTION_ROWS = 5000;
const LARGE_TRANSACTION_KEYS = 5;
const ROTATIONS = 3;
const RELAYED_TABLES = ['railseat_ticket.seat_pages', 'railseat_order.outbox'];

async function binlogFiles(rig: Rig): Promise<string[]> {
  return (await rig.sql('SHOW BINARY LOGS')).map((file: any) => file.Log_name);
}

export const BINLOG_FAULTS = {
  'binlog-rotated': {
    what: 'MySQL starts a new binlog file, three times',
    async strike(round) {
      const before = await binlogFiles(round.rig);
      for (let count = 0; count < ROTATIONS; count++) {
        await round.rig.sql('FLUSH BINARY LOGS');
        await round.progress();
      }
      expect(await binlogFiles(round.rig)).toHaveLength(before.length + ROTATIONS);
    },
  },

  'binlog-purged': {
    what: 'The binlog is purged while every `relay` is down',
    async strike(round) {
      const { rig } = round;
      await withRelaysDown(rig, async () => {
        await round.progress();
        await rig.sql('FLUSH BINARY LOGS');
        // MySQL keeps a file for as long as it thinks that a dead relay is reading it.
        await eventually(async () => {
          await rig.sql('PURGE BINARY LOGS TO ?', [(await binlogFiles(rig)).at(-1)]);
          return (await binlogFiles(rig)).length === 1;
        });
      });
      const gaps = () =>
        rig.copiesOf('relay').map((copy) => rig.metric(copy, 'railseat_relay_gaps_total'));
      await eventually(async () => sum(await Promise.all(gaps())) > 0);
    },
  },

  'binlog-migration-while-lagging': {
    what: 'The relayed tables gain a first column and lose it again before `relay` reads on',
    async strike(round) {
      await withRelaysDown(round.rig, async () => {
        for (const change of ['ADD COLUMN extra int NULL FIRST', 'DROP COLUMN extra']) {
          await round.progress();
          for (const table of RELAYED_TABLES) await round.rig.sql(`ALTER TABLE ${table} ${change}`);
        }
      });
    },
  },

  'binlog-half-open': {
    what: "The active relay's connections to MySQL go silent, and are never closed",
    async strike({ rig }) {
      const relay = await activeRelay(rig);
      const failures = async () =>
        (await rig.part(relay).log.read()).split('The relay has stopped').length;
      const before = await failures();
      for (const link of rig.network.links('mysql', new RegExp(`^${relay}$`))) link.silent = true;
      await eventually(async () => (await failures()) > before, PATIENCE_MS);
    },
  },

  'binlog-two-relays': {
    what: 'A frozen relay wakes after the standby has taken over, and both send',
    async strike(round) {
      const { rig } = round;
      const first = await activeRelay(rig);
      rig.part(first).pause();
      await activeRelay(
        rig,
        rig.copiesOf('relay').filter((copy) => copy !== first),
      );
      rig.part(first).resume();
      await round.progress();
    },
  },

  'binlog-large-transaction': {
    what: '`kill -9` of `relay` when half of a transaction of 5,000 events is in Kafka',
    async strike({ rig, prefix }) {
      const keys = Array.from({ length: LARGE_TRANSACTION_KEYS }, (_, at) => `${prefix}key${at}`);
      const rows = Array.from({ length: LARGE_TRANSACTION_ROWS }, (_, at) => [
        `${prefix}event${at}`,
        'railseat.inventory',
        keys[at % keys.length],
        'run.changed',
        JSON.stringify({ secondHalf: at >= LARGE_TRANSACTION_ROWS / 2 }),
        new Date(rig.stack.now()),
      ]);
      const relay = await activeRelay(rig);
      for (const link of rig.network.links('mysql', new RegExp(`^${relay}$`)))
        link.losesReply = (text) => text.includes('"secondHalf":true');
      await rig.sql(
        'INSERT INTO railseat_ticket.outbox (event_id, topic, event_key, type, payload, created_at) VALUES ?',
        [rows],
      );
      const arrived = () => sum(keys.map((key) => rig.topics.events.get(key)?.length ?? 0));
      await eventually(() => arrived() > 0, PATIENCE_MS);
      await rig.part(relay).kill();
      expect(arrived()).toBeLessThan(LARGE_TRANSACTION_ROWS);
      rig.network.cutSilentLinks();
      await rig.part(relay).start();
    },
  },
} satisfies Record<string, Fault>;
