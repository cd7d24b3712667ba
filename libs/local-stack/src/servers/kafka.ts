import { randomBytes } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { cached, type Progress } from '../install/cache';
import { fetchJars } from '../install/maven';
import { findProgram, PROGRAMS } from '../install/programs';
import { LOOPBACK, seedData, type Server } from './server';

const KAFKA_VERSION = '4.4.0';
const SETTINGS_FILE = 'server.properties';

// The optimising compiler and a concurrent collector cost more CPU than a small broker wins back.
const JVM_FLAGS = [
  '-Xms128m',
  '-Xmx512m',
  '-XX:+UseSerialGC',
  '-XX:TieredStopAtLevel=1',
  '-XX:-UsePerfData',
  '-XX:+ExitOnOutOfMemoryError',
  '-Djava.net.preferIPv4Stack=true',
];

const LOG_FLAGS = [
  'showDateTime=true',
  "dateTimeFormat=yyyy-MM-dd'T'HH:mm:ss.SSSXXX",
  'defaultLogLevel=warn',
  'log.kafka.server.KafkaRaftServer=info',
  'log.org.apache.kafka.coordinator.group.GroupMetadataManager=info',
].map((setting) => `-Dorg.slf4j.simpleLogger.${setting}`);

function settings(port: number, controllerPort: number): string {
  return `process.roles=broker,controller
node.id=1
log.dirs=data
listeners=PLAINTEXT://${LOOPBACK}:${port},CONTROLLER://${LOOPBACK}:${controllerPort}
advertised.listeners=PLAINTEXT://${LOOPBACK}:${port}
controller.listener.names=CONTROLLER
controller.quorum.voters=1@${LOOPBACK}:${controllerPort}
# After a crash, the broker cannot register until its old session has timed out.
broker.session.timeout.ms=3000
broker.heartbeat.interval.ms=1000
num.network.threads=1
num.io.threads=2
background.threads=2
group.coordinator.threads=1
group.initial.rebalance.delay.ms=0
group.min.session.timeout.ms=1000
offsets.topic.num.partitions=1
offsets.topic.replication.factor=1
transaction.state.log.num.partitions=1
transaction.state.log.replication.factor=1
transaction.state.log.min.isr=1
share.coordinator.state.topic.replication.factor=1
share.coordinator.state.topic.min.isr=1
log.cleaner.dedupe.buffer.size=8388608
log.segment.bytes=134217728
`;
}

export async function findKafka(progress: Progress): Promise<Server> {
  const java = await findProgram(PROGRAMS.java, progress);
  const home = await installKafka(java, progress);
  return {
    readyLine: 'Kafka Server started',
    async prepare({ folder, port, controllerPort }) {
      await seedData(join(home, 'data'), join(folder, 'data'));
      await writeFile(join(folder, SETTINGS_FILE), settings(port, controllerPort));
      return { file: java, args: javaArgs(home, 'kafka.Kafka', SETTINGS_FILE), cwd: folder };
    },
  };
}

function javaArgs(home: string, ...main: string[]): string[] {
  return [...JVM_FLAGS, ...LOG_FLAGS, '-cp', join(home, 'jars', '*'), ...main];
}

/** Fetches the jars, and formats the empty storage that every stack starts from. */
function installKafka(java: string, progress: Progress): Promise<string> {
  return cached(`kafka-${KAFKA_VERSION}`, progress, async (home, run) => {
    const pom = join(__dirname, 'kafka-pom.xml');
    const properties = { 'kafka.version': KAFKA_VERSION };
    await fetchJars(home, { pom, properties, java }, run, progress);

    // Formatting wants complete settings, but neither opens nor stores these ports.
    await writeFile(join(home, SETTINGS_FILE), settings(9092, 9093));
    const clusterId = `--cluster-id=${randomBytes(16).toString('base64url')}`;
    const format = ['kafka.tools.StorageTool', 'format', clusterId, `--config=${SETTINGS_FILE}`];
    await run({ file: java, args: javaArgs(home, ...format), cwd: home });
  });
}
