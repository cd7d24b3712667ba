import { railseat, startServers, type TestStack } from '../support';
import { startCluster, startSentinelSet, startSingleRedis } from '../support/redis-topologies';

let stack: TestStack;

beforeAll(async () => {
  stack = await startServers();
});

/** What is not `ok`, as `level area check` → detail. The stack's one broker is always a warning. */
async function doctor(env: NodeJS.ProcessEnv = {}, ...flags: string[]) {
  const run = await railseat(['doctor', '--json', ...flags], { env: { ...stack.env, ...env } });
  const found: Record<string, string> = {};
  for (const { level, area, check, detail } of JSON.parse(run.stdout).findings) {
    if (level !== 'ok' && check !== 'brokers') found[`${level} ${area} ${check}`] = detail;
  }
  expect(run.exitCode).toBe(Object.keys(found).some((key) => key.startsWith('fault')) ? 1 : 0);
  return found;
}

const says = (text: string) => expect.stringContaining(text);

test('finds no fault in fresh servers, and changes nothing', async () => {
  const { exitCode, stdout } = await stack.cli(['doctor']);
  expect(stdout).toContain('railseat.orders: will be created');
  expect(stdout).toMatch(/Faults: 0\. Warnings: 1\.$/);
  expect(exitCode).toBe(0);
  expect(await stack.sql("SHOW DATABASES LIKE 'railseat%'")).toEqual([]);
  expect(await stack.redis.dbsize()).toBe(0);
  expect((await stack.cli(['doctor'])).stdout).toBe(stdout);
});

test("names MySQL's unsafe settings", async () => {
  await stack.sql(
    "SET GLOBAL sync_binlog = 0, binlog_row_image = 'MINIMAL', binlog_expire_logs_seconds = 60",
  );
  const found = await doctor();
  await stack.sql(
    "SET GLOBAL sync_binlog = 1, binlog_row_image = 'FULL', binlog_expire_logs_seconds = 0",
  );
  expect(found).toEqual({
    'fault mysql sync_binlog': says('Set it to 1'),
    'fault mysql binlog': says("binlog_row_image to 'FULL'"),
    'warning mysql binlog_expire_logs_seconds': says('86400'),
  });
});

test('gives the grants that are missing, and they are enough', async () => {
  await stack.sql("CREATE USER shop IDENTIFIED BY 'shop-password'");
  await stack.sql('GRANT ALL ON `railseat\\_t%`.* TO shop');
  const url = Object.assign(new URL(stack.info.mysqlUrl), {
    username: 'shop',
    password: 'shop-password',
  });
  const env = { RAILSEAT_MYSQL_URL: url.href };
  expect(await doctor(env, '--service', 'ticket')).toEqual({});

  const found = await doctor(env);
  expect(Object.keys(found)).toEqual([
    'fault mysql grants for order',
    'fault mysql grants for relay',
  ]);
  for (const [statement] of Object.values(found)
    .join()
    .matchAll(/GRANT [^;]+/g))
    await stack.sql(statement);
  expect(await doctor(env)).toEqual({});
  const migration = await railseat(['migrate'], { env: { ...stack.env, ...env } });
  expect(migration.exitCode).toBe(0);
});

test('reports wrong logins and bad secrets all at once, without showing them', async () => {
  const wrong = (url: string) => Object.assign(new URL(url), { password: 'hunter2' }).href;
  const found = await doctor({
    RAILSEAT_MYSQL_URL: wrong(stack.info.mysqlUrl),
    RAILSEAT_REDIS_URL: wrong(stack.info.redisUrl),
    RAILSEAT_KAFKA_PASSWORD: 'hunter2',
    RAILSEAT_RPC_SECRET: 'hunter2',
    RAILSEAT_JWT_SECRET: stack.env.RAILSEAT_DOCUMENT_SECRET,
  });
  expect(found).toEqual({
    'fault mysql connection': says('Access denied'),
    'fault redis connection': says('WRONGPASS'),
    'fault kafka settings': says('RAILSEAT_KAFKA_SASL'),
    'fault secrets rpc': says('RAILSEAT_RPC_SECRET'),
    'warning secrets strength': says('RAILSEAT_JWT_SECRET'),
  });
  expect(JSON.stringify(found)).not.toContain('hunter2');
});

test('sees eviction and scripting without CONFIG, and a replication that cannot be had', async () => {
  const redis = await startSingleRedis({}, 'maxmemory 64mb');
  await redis.nodes[0]!.admin.acl('SETUSER', 'railseat', '-evalsha');
  expect(await doctor({ ...redis.env, RAILSEAT_KAFKA_REPLICATION: '2' })).toMatchObject({
    'warning redis eviction': says('volatile-lru'),
    'fault redis scripting': says('NOPERM'),
    'fault kafka railseat.orders': says('RAILSEAT_KAFKA_REPLICATION'),
  });
});

test.each([
  ['cluster', startCluster],
  ['sentinel', startSentinelSet],
])('passes a %s, and notices when its mode is not set', async (mode, start) => {
  const redis = await start();
  expect(await doctor(redis.env)).toEqual({});
  const url = new URL(redis.env.RAILSEAT_REDIS_URL!);
  const { RAILSEAT_REDIS_SENTINEL_PASSWORD: password } = redis.env;
  if (password) Object.assign(url, { username: '', password });
  const found = await doctor({ RAILSEAT_REDIS_URL: url.href });
  expect(found['fault redis mode']).toContain(`RAILSEAT_REDIS_MODE=${mode}`);
  await redis.stop();
});

test.each(['pause', 'kill'] as const)(
  'ends with a fault for each server after a %s',
  async (fault) => {
    for (const name of ['mysql', 'redis', 'kafka']) await stack.part(name)[fault]();
    expect(Object.keys(await doctor())).toEqual([
      'fault mysql connection',
      'fault redis connection',
      'fault kafka connection',
    ]);
  },
);
