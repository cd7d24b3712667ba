import { readRedisSettings } from './settings';

const read = (env: Record<string, string>) =>
  readRedisSettings(
    Object.fromEntries(
      Object.entries({ URL: 'redis://one', ...env }).map(([k, v]) => [`RAILSEAT_REDIS_${k}`, v]),
    ),
  );

test('takes the login, the database and TLS from the URL', () => {
  const env = { MODE: 'sentinel', SENTINEL_MASTER: 'seats', NODES: 'two:1, [::1]:2' };
  expect(read({ ...env, URL: 'rediss://me:p%40ss@one/3' })).toMatchObject({
    addresses: [
      { host: 'one', port: 26_379 },
      { host: 'two', port: 1 },
      { host: '::1', port: 2 },
    ],
    access: { username: 'me', password: 'p@ss', db: 3, tls: {} },
  });
  expect(read({}).access.tls).toBeUndefined();
});

test.each<[Record<string, string>, string]>([
  [{ URL: 'one:6379' }, 'URL'],
  [{ URL: 'redis://one?db=1' }, 'URL'],
  [{ URL: 'redis://:50%@one' }, 'URL'],
  [{ URL: 'redis://one/1', MODE: 'cluster' }, 'URL'],
  [{ NODES: 'two:6379' }, 'NODES'],
  [{ MODE: 'cluster', NODES: 'two:99999' }, 'NODES'],
  [{ MODE: 'sentinel' }, 'SENTINEL_MASTER'],
  [{ REPLICA_READS: 'true' }, 'REPLICA_READS'],
  [{ CA_FILE: `${__filename}.missing` }, 'CA_FILE'],
  [{ CA_FILE: __filename }, 'CA_FILE'],
  [{ CERT_FILE: __filename }, 'KEY_FILE'],
  [{ CERT_FILE: __filename, KEY_FILE: __filename }, 'KEY_FILE'],
])('refuses %j, naming %s', (env, name) => {
  expect(() => read(env)).toThrow(`RAILSEAT_REDIS_${name}`);
});
