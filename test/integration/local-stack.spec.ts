import { statSync } from 'node:fs';
import { join } from 'node:path';
import { readStackFile } from '@railseat/local-stack';
import { startServers, startStack, type TestStack } from '../support';

describe('the local servers', () => {
  let stack: TestStack;
  beforeAll(async () => {
    stack = await startServers();
  });

  test('MySQL is durable and writes the binlog that the relay needs', async () => {
    const [settings] = await stack.sql(`SELECT @@sync_binlog sync,
      @@innodb_flush_log_at_trx_commit flush, @@innodb_doublewrite doublewrite, @@gtid_mode gtid,
      @@binlog_format format, @@binlog_row_image image, @@binlog_row_metadata metadata`);
    expect(settings).toEqual({
      sync: 1,
      flush: 1,
      doublewrite: 'ON',
      gtid: 'ON',
      format: 'ROW',
      image: 'FULL',
      metadata: 'FULL',
    });
  });

  test('only an account with a password can log in to MySQL', async () => {
    const open = await stack.sql(
      `SELECT user, authentication_string != '' password FROM mysql.user WHERE account_locked = 'N'`,
    );
    expect(open).toEqual([{ user: 'railseat', password: 1 }]);
  });

  test('secrets are for the owner alone', () => {
    const files = [
      'stack.json',
      'secrets.json',
      'settings.json',
      'mysql/accounts.sql',
      'redis/redis.conf',
    ];
    const modes = files.map((file) => statSync(join(stack.dir, file)).mode & 0o777);
    expect(modes).toEqual(files.map(() => 0o600));
  });

  test('killed servers come back on their ports, and MySQL with its data', async () => {
    await stack.sql('CREATE DATABASE kept');
    await stack.redis.set('lost', '1');
    await Promise.all(stack.local.parts.map((part) => part.kill()));
    await expect(stack.sql('SELECT 1')).rejects.toMatchObject({ code: 'ECONNREFUSED' });
    await Promise.all(stack.local.parts.map((part) => part.start()));

    expect(await stack.sql(`SHOW DATABASES LIKE 'kept'`)).toHaveLength(1);
    expect(await stack.redis.get('lost')).toBeNull();
    expect(readStackFile(stack.dir)!.pids.mysql).toBe(stack.part('mysql').pid);
    expect(stack.part('mysql').pid).not.toBe(stack.info.pids.mysql);
  });

  test('a part that cannot start shows its log', async () => {
    const start = startStack({
      servers: [],
      copies: { order: 0, relay: 0 },
      env: { RAILSEAT_MYSQL_URL: 'nonsense' },
    });
    await expect(start).rejects.toThrow(/ticket did not start.*ticket\.log.*RAILSEAT_MYSQL_URL/s);
  });
});
