import {
  BatchConsumer,
  DEAD_LETTER_TOPIC,
  type DeadLetter,
  type IncomingMessage,
  KafkaCluster,
  OrderedProducer,
  pendingDeadLetters,
  readKafkaSettings,
  toReplay,
} from '@railseat/kafka';
import { log, withDeadline } from '@railseat/runtime';
import type { Command } from 'commander';
import { randomUUID } from 'node:crypto';
import { CliError, type GlobalOptions, printResult } from '../output';
import { serviceSettings } from '../target';

const TIMEOUT_MS = 60_000;

export function define(command: Command): void {
  const list = command.command('list').description('show those that have not been replayed');
  list.action(async () => {
    const options = list.optsWithGlobals<GlobalOptions>();
    const pending = await withKafka(options, readPending);
    const deadLetters = Array.from(pending, ([id, { value, timestamp, ...letter }]) => ({
      id,
      ...letter,
      sentAt: new Date(Number(timestamp)).toJSON(),
      value: letter.sealed ? undefined : value?.toString(),
    }));
    const lines = deadLetters.map(
      // As JSON, since the reason can quote a field's name, with whatever characters it has.
      ({ id, sentAt, topic, code, reason }) =>
        `${id}  ${sentAt}  ${topic}  ${code}  ${JSON.stringify(reason)}`,
    );
    printResult(options, { deadLetters }, () => lines.join('\n') || 'No dead letters.');
  });

  const replay = command.command('replay').description('send them to their topics again');
  replay.argument('[ids...]', 'as `list` shows them').option('--all', 'every one that is listed');
  replay.action(async (ids: string[]) => {
    const options = replay.optsWithGlobals<GlobalOptions & { all?: boolean }>();
    if (ids.length > 0 === Boolean(options.all)) throw new CliError('Give either ids or --all.');
    const replayed = await withKafka(options, async (cluster) => {
      const pending = await readPending(cluster);
      const unknown = ids.find((id) => !pending.has(id));
      if (unknown !== undefined) throw new CliError(`No dead letter ${unknown} is waiting.`);
      const chosen = [...pending].filter(([id]) => options.all ?? ids.includes(id));
      await sendAgain(
        cluster,
        chosen.map(([, letter]) => letter),
      );
      return chosen.map(([id]) => id);
    });
    printResult(options, { replayed }, () => `Replayed: ${replayed.length}.`);
  });
}

async function withKafka<T>(
  options: GlobalOptions,
  work: (cluster: KafkaCluster) => Promise<T>,
): Promise<T> {
  // Standard output holds the result alone.
  log.level = 'silent';
  const settings = readKafkaSettings(serviceSettings(options, 'RAILSEAT_KAFKA_BROKERS'));
  try {
    return await work(new KafkaCluster('railseat-cli', settings));
  } catch (error) {
    if (error instanceof CliError) throw error;
    throw new CliError(`Kafka at ${settings.kafkaBrokers.join()}: ${(error as Error).message}`);
  }
}

async function readPending(cluster: KafkaCluster): Promise<Map<string, DeadLetter>> {
  const groupId = `railseat.cli.${randomUUID()}`;
  await cluster.ensureTopics([DEAD_LETTER_TOPIC]);
  const count = await cluster.groupLag(groupId, DEAD_LETTER_TOPIC.name);
  if (count === 0) return new Map();
  const messages = new Map<string, IncomingMessage>();
  let consumer: BatchConsumer | undefined;
  const reading = new Promise<void>((resolve) => {
    consumer = new BatchConsumer(cluster, {
      groupId,
      topic: DEAD_LETTER_TOPIC,
      handle: (batch) => {
        for (const message of batch) messages.set(message.offset, message);
        if (messages.size >= count) resolve();
        return Promise.resolve();
      },
    });
    consumer.start();
  });
  await withDeadline('The topic', TIMEOUT_MS, reading).finally(() => consumer?.stop());
  return pendingDeadLetters([...messages.values()]);
}

/** The notes go last, so that a replay that is cut off loses nothing. */
async function sendAgain(cluster: KafkaCluster, letters: readonly DeadLetter[]): Promise<void> {
  const producer = new OrderedProducer(cluster, []);
  const replays = letters.map(toReplay);
  try {
    for (const part of [0, 1] as const) {
      const messages = replays.map((replay) => replay[part]);
      await producer.sendInPieces(messages, AbortSignal.timeout(TIMEOUT_MS));
    }
  } finally {
    await producer.disconnect();
  }
}
