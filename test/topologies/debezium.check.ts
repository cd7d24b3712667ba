import { seatPagesTopic } from '@railseat/kafka';
import { cached, fetchJars, findProgram, type Part, PROGRAMS } from '@railseat/local-stack';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually, Shop, SHOP_CLOCK, startStack, tempFolder, type TestStack } from '../support';
import { freePorts, startProcess } from '../support/process';
import { TopicReader } from '../support/topic-reader';

const DEBEZIUM_VERSION = '3.2.0.Final';
const SEATS = 150;
const COACH = { number: '1', class: 'second', rows: SEATS / 5, letters: 'ABC DF' };
const PARTY = Array<string>(9).fill('second');

const cwd = tempFolder();
let stack: TestStack;
let shop: Shop;
let debezium: Part;
let topic: TopicReader;

beforeAll(async () => {
  // With these settings and no relay, only Debezium can bring a commit to Redis.
  const env = { RAILSEAT_DIRECT_CACHE_WRITE: 'false', RAILSEAT_CACHE_TRUST_SECONDS: '86400' };
  stack = await startStack({ env, copies: { relay: 0 }, clock: SHOP_CLOCK });
  shop = new Shop(stack);
  topic = new TopicReader(stack.info.kafkaBrokers, seatPagesTopic('railseat_ticket'));
});

/** The connector that ships, with this stack's addresses. A later line wins. */
function writeConnector(...changes: string[]) {
  const { hostname, port, username, password } = new URL(stack.info.mysqlUrl);
  const lines = [
    readFileSync(join(__dirname, '../../deploy/debezium.properties'), 'utf8'),
    `database.hostname=${hostname}`,
    `database.port=${port}`,
    `database.user=${username}`,
    `database.password=${password}`,
    'driver.allowPublicKeyRetrieval=true',
    `schema.history.internal.kafka.bootstrap.servers=${stack.info.kafkaBrokers}`,
    ...changes,
  ];
  writeFileSync(join(cwd, 'connector.properties'), lines.join('\n'));
}

async function startConnect() {
  const java = await findProgram(PROGRAMS.java);
  const pom = join(__dirname, 'debezium-pom.xml');
  const properties = { 'debezium.version': DEBEZIUM_VERSION };
  const progress = { report: (line: string) => void process.stderr.write(`${line}\n`) };
  const home = await cached(`debezium-${DEBEZIUM_VERSION}`, progress, (folder, run) =>
    fetchJars(folder, { pom, properties, java }, run, progress),
  );
  const worker = [
    `bootstrap.servers=${stack.info.kafkaBrokers}`,
    `listeners=http://127.0.0.1:${await freePorts(1)}`,
    'key.converter=org.apache.kafka.connect.json.JsonConverter',
    'value.converter=org.apache.kafka.connect.json.JsonConverter',
    'offset.storage.file.filename=offsets',
    'plugin.discovery=service_load',
  ];
  writeFileSync(join(cwd, 'worker.properties'), worker.join('\n'));
  const args = [
    ...['-Xmx512m', '-XX:+UseSerialGC', '-XX:TieredStopAtLevel=1', '-cp', join(home, 'jars', '*')],
    ...[
      'org.apache.kafka.connect.cli.ConnectStandalone',
      'worker.properties',
      'connector.properties',
    ],
  ];
  return startProcess('debezium', { file: java, args, cwd }, 'Connected to binlog');
}

/** How many pages Redis has, once it has exactly those of MySQL. */
function converged(runId: string) {
  return eventually(async () => {
    const stored = await stack.sql(
      `SELECT page, LOWER(CONCAT(LPAD(HEX(version), 12, '0'), HEX(masks))) AS value
       FROM railseat_ticket.seat_pages WHERE run_id = ? ORDER BY page`,
      [runId],
    );
    const pages = Object.entries(await cachedPages(runId));
    expect(
      pages.map(([page, bytes]) => ({ page: Number(page), value: bytes.toString('hex') })),
    ).toEqual(stored);
    return pages.length;
  });
}

async function cachedPages(runId: string) {
  const { checkedAt, ...pages } = await stack.redis.hgetallBuffer(`railseat:{${runId}}:seats`);
  return pages;
}

const events = () => topic.messages.flatMap(({ value }) => (value ? [JSON.parse(value)] : []));
const seatsLeft = (runId: string, count: number) =>
  eventually(async () => expect((await shop.pairs(runId))['0-2']).toBe(count));

test('a sale made before Debezium starts reaches Redis through its snapshot', async () => {
  const runId = await shop.line('D1', 3, COACH);
  await shop.order(runId, 0, 2);
  expect(await cachedPages(runId)).toEqual({});

  writeConnector();
  debezium = await startConnect();
  expect(await converged(runId)).toBe(1);
  await eventually(() =>
    expect(events()).toMatchObject([{ op: 'r', source: { version: DEBEZIUM_VERSION } }]),
  );
});

test('sales and cancellations follow, and so does a page deleted by hand', async () => {
  const runId = await shop.line('D2', 3, COACH);
  const orders = await Promise.all(
    Array.from({ length: 16 }, () => shop.order(runId, 0, 2, { riders: PARTY })),
  );
  await Promise.all(orders.slice(0, 4).map((order) => shop.cancel(order)));
  await seatsLeft(runId, SEATS - 12 * PARTY.length);
  expect(await converged(runId)).toBe(3);
  expect(await shop.audit()).toEqual([]);

  await stack.sql('DELETE FROM railseat_ticket.seat_pages WHERE run_id = ?', [runId]);
  await seatsLeft(runId, SEATS);
});

test('it catches up after a restart, also with schemas on and whole primary keys', async () => {
  const runId = await shop.line('D3', 3, COACH);
  await debezium.stop();
  await shop.order(runId, 0, 2);
  expect(await cachedPages(runId)).toEqual({});

  writeConnector(
    'key.converter.schemas.enable=true',
    'value.converter.schemas.enable=true',
    'message.key.columns=railseat_ticket.seat_pages:run_id,page',
  );
  await debezium.start();
  expect(await converged(runId)).toBe(1);
  await eventually(() => expect(events().some((event) => event.schema)).toBe(true));
  const { body: metrics } = await stack.ticket.get('/metrics');
  expect(metrics).toContain('railseat_reconciler_events_total{outcome="unreadable"} 0');
});
