import { KafkaCluster, readKafkaSettings } from '@railseat/kafka';
import { serverOptions } from '@railseat/mysql';
import { createConnection } from 'mysql2/promise';
import { eventually, row, Shop, SHOP_CLOCK, startStack } from '../support';
import { makeCertificates, tlsEnv } from '../support/certificates';
import { startSentinelSet } from '../support/redis-topologies';
import { LOGIN, startSecuredKafka, startSecuredMysql } from './secured-servers';

const tls = makeCertificates();
const stranger = makeCertificates('DNS:elsewhere.test');
const UNTRUSTED = /certificate/i;

let mysqlEnv: NodeJS.ProcessEnv;
let saslEnv: NodeJS.ProcessEnv;
let mutualEnv: NodeJS.ProcessEnv;

beforeAll(async () => {
  const [mysqlUrl, kafka] = await Promise.all([startSecuredMysql(tls), startSecuredKafka(tls)]);
  mysqlEnv = { RAILSEAT_MYSQL_URL: mysqlUrl, RAILSEAT_MYSQL_CA_FILE: tls.ca };
  mutualEnv = { RAILSEAT_KAFKA_BROKERS: kafka.mutual, ...tlsEnv('KAFKA', tls) };
  saslEnv = {
    RAILSEAT_KAFKA_BROKERS: kafka.sasl,
    RAILSEAT_KAFKA_CA_FILE: tls.ca,
    RAILSEAT_KAFKA_SASL: 'scram-sha-512',
    RAILSEAT_KAFKA_USERNAME: LOGIN.username,
    RAILSEAT_KAFKA_PASSWORD: LOGIN.password,
  };
});

describe('MySQL', () => {
  const logIn = async (env: NodeJS.ProcessEnv) => {
    const connection = await createConnection(serverOptions({ ...mysqlEnv, ...env }));
    const [[cipher]] = await connection.query<any>("SHOW STATUS LIKE 'Ssl_cipher'");
    await connection.end();
    return cipher.Value;
  };

  test('is verified against the CA file, or else the public authorities', async () => {
    expect(await logIn({})).toMatch(/^TLS_/);
    await expect(logIn({ RAILSEAT_MYSQL_CA_FILE: stranger.ca })).rejects.toThrow(UNTRUSTED);
    await expect(logIn({ RAILSEAT_MYSQL_CA_FILE: '', RAILSEAT_MYSQL_TLS: 'true' })).rejects.toThrow(
      UNTRUSTED,
    );
    await expect(logIn({ RAILSEAT_MYSQL_CA_FILE: '' })).rejects.toThrow(/insecure transport/);
  });

  test('must have a certificate for its name, unless that check is turned off', async () => {
    const url = await startSecuredMysql(stranger);
    const env = { RAILSEAT_MYSQL_URL: url, RAILSEAT_MYSQL_CA_FILE: stranger.ca };
    await expect(logIn(env)).rejects.toThrow(/altnames/);
    const byAddress = { ...env, RAILSEAT_MYSQL_URL: url.replace('localhost', '127.0.0.1') };
    await expect(logIn(byAddress)).rejects.toThrow('RAILSEAT_MYSQL_VERIFY_HOST');
    expect(await logIn({ ...byAddress, RAILSEAT_MYSQL_VERIFY_HOST: 'false' })).toMatch(/^TLS_/);
  });
});

describe('Kafka', () => {
  const describeCluster = (env: NodeJS.ProcessEnv) =>
    new KafkaCluster('test', readKafkaSettings(env)).withAdmin((admin) => admin.describeCluster());

  test.each(['PLAIN', 'SCRAM-SHA-256', 'SCRAM-SHA-512'])('takes a %s login', async (mechanism) => {
    const env = { ...saslEnv, RAILSEAT_KAFKA_SASL: mechanism };
    expect((await describeCluster(env)).brokers).toHaveLength(1);
    await expect(describeCluster({ ...env, RAILSEAT_KAFKA_PASSWORD: 'wrong' })).rejects.toThrow(
      /authentication failed/i,
    );
  });

  test('is refused when another authority is trusted', async () => {
    await expect(
      describeCluster({ ...saslEnv, RAILSEAT_KAFKA_CA_FILE: stranger.ca }),
    ).rejects.toThrow(UNTRUSTED);
  });

  test('takes a client certificate', async () => {
    expect((await describeCluster(mutualEnv)).brokers).toHaveLength(1);
    const without = { ...mutualEnv, RAILSEAT_KAFKA_CERT_FILE: '', RAILSEAT_KAFKA_KEY_FILE: '' };
    await expect(describeCluster(without)).rejects.toThrow(/certificate|closed connection/i);
  });
});

test('a sale reaches Redis by binlog and Kafka, with TLS on every connection', async () => {
  const stack = await startStack({
    clock: SHOP_CLOCK,
    servers: [],
    redis: await startSentinelSet({ tls, failoverMs: 30_000 }),
    env: {
      ...mysqlEnv,
      ...saslEnv,
      ...tlsEnv('RPC', tls),
      RAILSEAT_DIRECT_CACHE_WRITE: 'false',
      RAILSEAT_CACHE_TRUST_SECONDS: '86400',
    },
  });
  const shop = new Shop(stack);
  for (const service of [stack.ticket, stack.order, stack.relay]) {
    await eventually(async () =>
      expect((await service.get('/health/ready')).body.status).toBe('up'),
    );
  }
  const runId = await shop.line('S1', 2, row('ABC'));
  await shop.paidOrder(runId, 0, 1);
  await eventually(async () => expect(await shop.pairs(runId)).toEqual({ '0-1': 2 }));
  expect(await shop.audit()).toEqual([]);
  expect((await stack.cli(['doctor'])).stdout.match(/encryption: TLS/g)).toHaveLength(3);

  const wrongCa = { RAILSEAT_MYSQL_CA_FILE: stranger.ca };
  await expect(stack.part('relay').restart(wrongCa)).rejects.toThrow(/exit code 1.*certificate/s);

  // It never becomes ready.
  await stack.part('order').stop();
  stack
    .part('order')
    .start({ RAILSEAT_RPC_CA_FILE: stranger.ca })
    .catch(() => undefined);
  const { body } = await eventually(() => stack.order.get('/health/ready'));
  expect(body.checks).toMatchObject({ mysql: 'up', ticket: 'down' });
});
