import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { request } from 'node:http';
import { connect } from 'node:net';
import { eventually, rider, row, Shop, SHOP_CLOCK, startStack, type TestStack } from '../support';
import { makeCertificates } from '../support/certificates';
import { type RedisTopology, startCluster } from '../support/redis-topologies';

let redis: RedisTopology;
let stack: TestStack;
let shop: Shop;

beforeAll(async () => {
  // No failover here, however slow the machine.
  redis = await startCluster({ tls: makeCertificates(), failoverMs: 60_000 });
  stack = await startStack({
    redis,
    clock: SHOP_CLOCK,
    copies: { ticket: 2 },
    env: { RAILSEAT_REDIS_REPLICA_READS: 'true' },
  });
  shop = new Shop(stack);
});

const seatsLeft = (runId: string, count: number) =>
  eventually(async () => expect((await shop.pairs(runId))['0-1']).toBe(count));

test('sells on the masters of a Cluster, and searches on its replicas', async () => {
  const runId = await shop.line('C1', 2, row('ABCDF'));
  const master = await redis.masterOf(`{${runId}}`);
  const [replica] = await redis.replicasOf(master);
  await shop.paidOrder(runId, 0, 1);
  await seatsLeft(runId, 4);
  await eventually(async () => {
    await shop.pairs(runId);
    return (await replica!.calls('hgetall')) > 0;
  });

  await replica!.cutReplication();
  await shop.order(runId, 0, 1);
  await seatsLeft(runId, 3);
  await replica!.healReplication();
  expect(await shop.audit()).toEqual([]);
});

test('the doctor passes this deployment, and fails a MySQL that could lose a sale', async () => {
  await redis.linked();
  await stack.sql('SET GLOBAL sync_binlog = 0');
  const { exitCode, stdout } = await stack.cli(['doctor']);
  await stack.sql('SET GLOBAL sync_binlog = 1');
  expect(stdout.match(/^fault .*/gm)).toEqual([expect.stringContaining('sync_binlog: 0. Set it')]);
  expect(exitCode).toBe(1);
});

test('an order in flight at SIGTERM is answered', async () => {
  const runId = await shop.line('C2', 2, row('AB'));
  await eventually(async () => (await shop.pairs(runId, 'second', 1))['0-1'] === 2);
  const call = request(`${stack.order.url}/v1/orders`, {
    method: 'POST',
    headers: {
      authorization: `Bearer ${stack.token()}`,
      'content-type': 'application/json',
      'idempotency-key': randomUUID(),
      expect: '100-continue',
    },
  });
  await once(call, 'continue');
  const stopped = stack.part('order').stop();
  await eventually(() => refusesConnections(stack.local.portOf('order')));
  call.end(JSON.stringify({ runId, fromStop: 0, toStop: 1, passengers: [rider()] }));
  const [answer] = await once(call, 'response');
  expect(answer.resume().statusCode).toBe(201);
  await stopped;
  await stack.part('order').start();
});

function refusesConnections(port: number) {
  const socket = connect(port, '127.0.0.1');
  return once(socket, 'connect').then(
    () => !socket.destroy(),
    () => true,
  );
}

test('services that start before their servers wait for them', async () => {
  await Promise.all([...stack.local.parts.map((part) => part.kill()), redis.stop()]);
  const [first, later] = [
    ['order', 'relay', 'ticket'],
    ['mysql', 'kafka'],
  ];
  const starting = first.map((name) => stack.part(name).start());
  for (const name of first) {
    await eventually(async () => (await stack.part(name).log.read()).includes('Waiting for MySQL'));
  }
  await Promise.all([...starting, ...later.map((name) => stack.part(name).start())]);
  const runId = await shop.line('C3', 2, row('AB'));
  await shop.order(runId, 0, 1);

  await Promise.all(redis.nodes.map((node) => node.part.start()));
  for (const service of [stack.ticket, stack.order, stack.relay]) {
    await eventually(async () => (await service.get('/health/ready')).body.status === 'up', 60_000);
  }
  await shop.order(runId, 0, 1);
  await seatsLeft(runId, 0);
});
