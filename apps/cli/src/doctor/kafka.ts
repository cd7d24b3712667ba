import { INVENTORY_TOPIC, ORDERS_TOPIC } from '@railseat/contracts';
import { KafkaCluster, readKafkaSettings, seatPagesTopic } from '@railseat/kafka';
import { databaseNameOf } from '@railseat/mysql';
import { attempt, type Examination, type Finding, judge, judgeEncryption } from './finding';

const SAFE_REPLICATION = 3;

interface Topic {
  readonly name: string;
  readonly partitions: readonly { leader: number; replicas: number[]; isr: number[] }[];
}

export async function* examineKafka(): Examination {
  const settings = readKafkaSettings();
  const cluster = new KafkaCluster('railseat-doctor', settings);
  const { brokers } = await cluster.withAdmin((admin) => admin.describeCluster());
  // Clients use the addresses that the brokers give, whatever address they were first told.
  const advertised = brokers.map(({ host, port }) => `${host}:${port}`);
  for (const address of advertised) {
    const broker = new KafkaCluster('railseat-doctor', { ...settings, kafkaBrokers: [address] });
    const reach = (): Promise<void> => broker.withAdmin(() => Promise.resolve());
    yield await attempt('connection', reach, address, `Check advertised.listeners of ${address}.`);
  }
  const hosts = brokers.map(({ host }) => host);
  yield judgeEncryption(settings.ssl !== undefined, hosts, 'Set RAILSEAT_KAFKA_CA_FILE.');
  yield judge('brokers', String(brokers.length), brokers.length >= SAFE_REPLICATION, [
    'warning',
    `With fewer than ${SAFE_REPLICATION}, losing one can stop events or lose them.`,
  ]);

  const database = databaseNameOf('ticket');
  const replicationFactor = settings.kafkaReplication ?? Math.min(SAFE_REPLICATION, brokers.length);
  const { topics } = await cluster.withAdmin((admin) => admin.fetchTopicMetadata());
  for (const topic of topics) {
    if (topic.name.startsWith('railseat.')) yield judgeTopic(topic, replicationFactor);
  }
  for (const topic of [ORDERS_TOPIC, INVENTORY_TOPIC, seatPagesTopic(database).name]) {
    if (topics.some(({ name }) => name === topic)) continue;
    const trial = {
      topics: [{ topic, replicationFactor }],
      validateOnly: true,
      waitForLeaders: false,
    };
    yield await attempt(
      topic,
      () => cluster.withAdmin((admin) => admin.createTopics(trial)),
      'will be created at the first start',
      'Create it, or let this user do so, with RAILSEAT_KAFKA_REPLICATION at most the number of brokers.',
    );
  }
}

function judgeTopic({ name, partitions }: Topic, wantedCopies: number): Finding {
  const copies = Math.min(...partitions.map(({ replicas }) => replicas.length));
  const inSync = Math.min(...partitions.map(({ isr }) => isr.length));
  const seen = `partitions ${partitions.length}, replicas ${copies}, in sync ${inSync}`;
  if (partitions.some(({ leader }) => leader < 0)) {
    return judge(name, seen, false, ['fault', 'A partition has no leader: start its brokers.']);
  }
  return judge(name, seen, inSync >= Math.max(copies, wantedCopies), [
    'warning',
    inSync < copies ? 'Bring its brokers back in sync.' : `Give it ${wantedCopies} replicas.`,
  ]);
}
