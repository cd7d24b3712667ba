import { eventTopic, seatPagesTopic } from '@railseat/kafka';
import type { LocalStack } from '@railseat/local-stack';
import { CreateOutbox1798000000000 } from '@railseat/mysql';
import { createPool, type Pool } from 'mysql2/promise';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { afterFile, eventually, startStack } from '../support';
import { TopicReader } from '../support/topic-reader';

const KEYS = 7;

let stack: LocalStack;
let mysql: Pool;
let events: TopicReader;
let changes: TopicReader;

beforeAll(async () => {
  const copies = { ticket: 0, order: 0, relay: 2 };
  stack = (await startStack({ servers: ['mysql', 'kafka'], copies })).local;
  await stack.part('relay-2').stop();
  const { mysqlUrl, kafkaBrokers } = stack.describe();
  mysql = createPool({ uri: mysqlUrl, multipleStatements: true });
  afterFile(() => mysql.end());
  // The relay is up before the databases that it follows exist.
  for (const database of ['railseat_ticket', 'railseat_order', 'stranger']) {
    const query = (sql: string) =>
      mysql.query(`CREATE DATABASE ${database}; USE ${database}; ${sql}`);
    await new CreateOutbox1798000000000().up({ query } as any);
  }
  await mysql.query(`
    CREATE TABLE railseat_ticket.seat_pages (run_id varchar(64) CHARSET ascii, page smallint,
      version bigint, masks varbinary(1024), PRIMARY KEY (run_id, page));
    CREATE TABLE railseat_order.seat_pages LIKE railseat_ticket.seat_pages`);
  events = new TopicReader(kafkaBrokers, eventTopic('railseat.orders'));
  changes = new TopicReader(kafkaBrokers, seatPagesTopic('railseat_ticket'));
  await drained();
});

const get = (path: string, relay = 'relay') => fetch(stack.urlOf(relay) + path);
const backlog = async (relay?: string): Promise<any> => (await get('/backlog', relay)).json();
const drained = (relay?: string) =>
  eventually(async () => expect(await backlog(relay)).toMatchObject({ transactions: 0 }));
const logged = (text: string) =>
  eventually(async () => expect(await stack.part('relay').log.read()).toContain(text));

async function metric(name: string, relay?: string) {
  const text = await (await get('/metrics', relay)).text();
  return Number(new RegExp(`^railseat_relay_${name} (.+)$`, 'm').exec(text)![1]);
}

async function value(sql: string) {
  const [rows] = await mysql.query<any[]>(sql);
  return Object.values(rows[0])[0] as string;
}

/** One transaction of events numbered from `from`, over a few keys. */
function append(
  batch: string,
  from: number,
  count: number,
  { padding = 0, database = 'railseat_order' } = {},
) {
  const rows = Array.from({ length: count }, (_, i) => [
    `${batch}.${from + i}`,
    'railseat.orders',
    `${batch}-${(from + i) % KEYS}`,
    'order.created',
    JSON.stringify({ n: from + i, text: '北京南🚄', padding: 'x'.repeat(padding) }),
    '2027-01-05 01:56:00.120',
  ]);
  return mysql.query(
    'INSERT INTO ??.outbox (event_id, topic, event_key, type, payload, created_at) VALUES ?',
    [database, rows],
  );
}

const received = (batch: string) =>
  events.messages.filter(({ key }) => key?.startsWith(`${batch}-`));

/** Every event arrives, first deliveries in order per key, and a repeat is the same message. */
async function expectDelivered(batch: string, count: number) {
  const ids = () => new Set(received(batch).map(({ headers }) => headers.ce_id));
  await eventually(() => expect(ids().size).toBe(count));
  const first = new Map<number, string>();
  const lastOfKey = new Map<string | null, number>();
  const faults = received(batch).filter((message) => {
    const { n } = JSON.parse(message.value!);
    if (first.has(n)) return first.get(n) !== JSON.stringify(message);
    first.set(n, JSON.stringify(message));
    const expected = (lastOfKey.get(message.key) ?? (n % KEYS) - KEYS) + KEYS;
    lastOfKey.set(message.key, n);
    return n !== expected;
  });
  expect(faults).toEqual([]);
}

test('an outbox row of either service becomes a CloudEvent, and nothing else does', async () => {
  await append('stranger', 0, 1, { database: 'stranger' });
  await append('plain', 0, 1);
  await mysql.query(
    "UPDATE railseat_order.outbox SET type = 'edited'; DELETE FROM railseat_order.outbox",
  );
  await append('plain', KEYS, 1, { database: 'railseat_ticket' });
  await drained();
  expect(await metric('messages_total')).toBe(2);
  await eventually(() => expect(events.messages).toHaveLength(2));
  expect(events.messages[0]).toEqual({
    key: 'plain-0',
    value: '{"n":0,"text":"北京南🚄","padding":""}',
    headers: {
      ce_specversion: '1.0',
      ce_id: 'plain.0',
      ce_source: '/railseat/order',
      ce_type: 'railseat.order.created',
      ce_time: '2027-01-05T01:56:00.120Z',
      'content-type': 'application/json',
    },
  });
  expect(events.messages[1]!.headers.ce_source).toBe('/railseat/ticket');
});

test("ticket's seat pages become change events, keyed by run", async () => {
  await mysql.query(`
    INSERT INTO railseat_order.seat_pages VALUES ('other', 0, 1, '');
    USE railseat_ticket;
    INSERT INTO seat_pages VALUES ('a', 0, 1, x'00ff');
    UPDATE seat_pages SET version = 5000000000, masks = x'80ff';
    UPDATE seat_pages SET run_id = 'b'`);
  await eventually(() => expect(changes.messages).toHaveLength(4));
  const ofRun = (run: string) =>
    changes.messages
      .filter(({ key }) => key === `{"run_id":"${run}"}`)
      .map((m) => JSON.parse(m.value!));
  const first = { run_id: 'a', page: 0, version: 1, masks: 'AP8=' };
  const second = { ...first, version: 5e9, masks: 'gP8=' };
  expect(ofRun('a')).toMatchObject([
    { op: 'c', before: null, after: first, source: { db: 'railseat_ticket', table: 'seat_pages' } },
    { op: 'u', before: first, after: second },
    { op: 'd', before: second, after: null },
  ]);
  expect(ofRun('b')).toMatchObject([{ op: 'c', after: { ...second, run_id: 'b' } }]);
  // No reconciler runs here.
  expect(await backlog()).toMatchObject({ changeEvents: 4 });
});

test('kill -9 inside a large transaction loses nothing', async () => {
  const before = await metric('messages_total');
  await append('crash', 0, 20_000, { padding: 300 });
  while ((await metric('messages_total')) === before);
  await stack.part('relay').kill();
  await append('crash', 20_000, 10);
  await stack.part('relay').start();
  await expectDelivered('crash', 20_010);
  await eventually(() => expect(received('crash').length).toBeGreaterThan(20_010));
  expect(await metric('gaps_total')).toBe(0);
});

test('a clean restart repeats nothing', async () => {
  await append('clean', 0, 10);
  await drained();
  await stack.part('relay').restart();
  await drained();
  expect(await metric('messages_total')).toBe(0);
  await mysql.query('TRUNCATE railseat_order.outbox');
  await drained();
});

test('a binlog purged while the relay is down has the outbox sent again', async () => {
  await append('purge', 0, 700);
  await expectDelivered('purge', 700);
  await stack.part('relay').stop();
  await append('purge', 700, 700);
  await mysql.query('FLUSH BINARY LOGS');
  const file = await value('SHOW BINARY LOG STATUS');
  await eventually(async () => {
    await mysql.query('PURGE BINARY LOGS TO ?', [file]);
    expect(await value('SHOW BINARY LOGS')).toBe(file);
  });
  await stack.part('relay').start();
  await append('purge', 1400, 10);
  await expectDelivered('purge', 1410);
  expect(received('purge').length).toBeGreaterThanOrEqual(2110);
  expect(await metric('gaps_total')).toBe(1);
});

test('while Kafka is down it buffers a bounded amount, and then delivers everything', async () => {
  await stack.part('kafka').kill();
  for (let from = 0; from < 3000; from += 500) await append('outage', from, 500, { padding: 8000 });
  await eventually(async () => expect(await metric('buffered_bytes')).toBeGreaterThan(8e6));
  await eventually(async () =>
    expect(await (await get('/health/ready')).json()).toMatchObject({ checks: { kafka: 'down' } }),
  );
  expect(await metric('buffered_bytes')).toBeLessThan(9e6);
  expect(await metric('lag_seconds')).toBeGreaterThan(0);
  await stack.part('kafka').start();
  await expectDelivered('outage', 3000);
  await mysql.query('TRUNCATE railseat_order.outbox');
});

test('it reconnects after its connections are killed', async () => {
  const dump = "SELECT id FROM information_schema.processlist WHERE command LIKE 'Binlog Dump%'";
  for (const [n, sql] of [dump, "SELECT IS_USED_LOCK('railseat_relay.active')"].entries()) {
    await mysql.query(`KILL ${await value(sql)}`);
    await append('killed', n, 1);
    await expectDelivered('killed', n + 1);
    await drained();
  }
});

test('it replaces a binlog connection that has gone silent', async () => {
  const COM_BINLOG_DUMP_GTID = 0x1e;
  const dumps: Socket[] = [];
  const proxy = createServer((client) => {
    const server = connect(stack.portOf('mysql'), '127.0.0.1').on('error', () => client.destroy());
    client.on('error', () => undefined).on('close', () => server.destroy());
    client.on('data', (packet) => {
      if (packet[3] === 0 && packet[4] === COM_BINLOG_DUMP_GTID) dumps.push(server);
    });
    client.pipe(server).pipe(client);
  }).listen(0, '127.0.0.1');
  afterFile(() => proxy.close());
  await once(proxy, 'listening');
  const url = new URL(stack.describe().mysqlUrl);
  url.port = String((proxy.address() as AddressInfo).port);
  await stack.part('relay').restart({ RAILSEAT_MYSQL_URL: url.href });
  await drained();

  dumps[0]!.unpipe();
  await append('silent', 0, 1);
  await expectDelivered('silent', 1);
  await logged('The binlog connection has gone silent');
  expect(dumps).toHaveLength(2);
});

test('a standby sends nothing until the active relay freezes', async () => {
  await drained();
  await stack.part('relay-2').start();
  await append('standby', 0, 50);
  await expectDelivered('standby', 50);
  expect(await metric('messages_total', 'relay-2')).toBe(0);

  stack.part('relay').pause();
  await append('standby', 50, 50);
  await expectDelivered('standby', 100);
  stack.part('relay').resume();
  await eventually(async () => {
    expect(await metric('streaming')).toBe(0);
    expect((await get('/health/ready')).status).toBe(200);
  });
  await stack.part('relay-2').stop();
  await append('standby', 100, 50);
  await expectDelivered('standby', 150);
});

test.each([
  ['binlog_transaction_compression', 'ON', 'binlog_transaction_compression'],
  ['binlog_format', 'STATEMENT', 'without binlog_format=ROW'],
])(
  'it stops at a row written with %s=%s, until the checkpoint is deleted',
  async (name, setting, reason) => {
    await drained();
    await append(name, 0, 1);
    await mysql.query(`
    SET SESSION ${name} = '${setting}';
    INSERT INTO railseat_order.outbox (event_id, topic, event_key, type, payload, created_at)
      VALUES ('odd', 'railseat.orders', '${name}-1', 'order.paid', '{"n":1,"text":"${'x'.repeat(999)}"}', '2027-01-01');
    SET SESSION ${name} = DEFAULT`);
    await append(name, 2, 1);
    await logged(reason);
    await expectDelivered(name, 1);
    expect((await get('/health/ready')).status).toBe(503);

    await mysql.query('DELETE FROM railseat_relay.checkpoint');
    await expectDelivered(name, 3);
  },
);

test('the grants in the manual are enough', async () => {
  const manual = readFileSync(join(__dirname, '../../docs/kafka.md'), 'utf8');
  await mysql.query(
    `CREATE USER relay IDENTIFIED BY 'secret'; ${manual.match(/^GRANT .*/gm)!.join('')}`,
  );
  await stack.part('relay').stop();
  await mysql.query('DROP DATABASE railseat_relay');
  await append('granted', 0, 1);
  const url = Object.assign(new URL(stack.describe().mysqlUrl), {
    username: 'relay',
    password: 'secret',
  });
  await stack.part('relay').start({ RAILSEAT_MYSQL_URL: url.href });
  await drained();
  await append('granted', 1, 1);
  await expectDelivered('granted', 2);
});

test('it refuses to start on a server with the wrong settings, and says which', async () => {
  await stack.part('relay').stop();
  await mysql.query(
    "SET GLOBAL binlog_row_metadata = 'MINIMAL', GLOBAL binlog_row_image = 'MINIMAL'",
  );
  await expect(stack.part('relay').start()).rejects.toThrow(
    "Set binlog_row_image to 'FULL' (it is 'MINIMAL'), binlog_row_metadata to 'FULL' (it is 'MINIMAL').",
  );
});
