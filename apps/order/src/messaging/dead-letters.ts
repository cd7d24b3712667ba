import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import type { Refusal } from '@railseat/contracts';
import { DEFAULT_BODY_LIMIT_BYTES } from '@railseat/http';
import {
  DEAD_LETTER_TOPIC,
  headerOf,
  type IncomingMessage,
  KafkaCluster,
  OrderedProducer,
  SEALED_HEADER,
  type Source,
  toDeadLetterMessage,
} from '@railseat/kafka';
import { log } from '@railseat/runtime';
import { Counter } from 'prom-client';
import { Sealer } from './sealer';

export interface Failure {
  readonly message: IncomingMessage;
  readonly refusal: Refusal;
  /** Whether its value may hold a passenger's details. */
  readonly isPrivate: boolean;
}

const MAX_KEY_BYTES = 256;
/** More than a command may have, so that one that was cut is still too large when it is replayed. */
const MAX_VALUE_BYTES = 2 * DEFAULT_BODY_LIMIT_BYTES;

const deadLetters = new Counter({
  name: 'railseat_dead_letters_total',
  help: 'Messages put on the dead-letter topic',
  labelNames: ['topic'],
});

@Injectable()
export class DeadLetters implements OnApplicationShutdown {
  private readonly producer: OrderedProducer;

  constructor(
    cluster: KafkaCluster,
    private readonly sealer: Sealer,
  ) {
    this.producer = new OrderedProducer(cluster, [DEAD_LETTER_TOPIC]);
  }

  /** Resolves once Kafka has them. */
  async send(failures: readonly Failure[], partition: number, source: Source): Promise<void> {
    if (failures.length === 0) return;
    const { topic, ended } = source;
    const letters = failures.map(({ message, refusal, isPrivate }) => {
      const { offset, timestamp } = message;
      const wasSealed = headerOf(message, SEALED_HEADER) !== undefined;
      const value = message.value?.subarray(0, MAX_VALUE_BYTES) ?? null;
      const needsSeal = value !== null && isPrivate && !wasSealed;
      return toDeadLetterMessage({
        ...{ topic, partition, offset, timestamp, code: refusal.refused, reason: refusal.detail },
        key: message.key?.toString('utf8', 0, MAX_KEY_BYTES) ?? '',
        value: needsSeal ? this.sealer.seal(value) : value,
        sealed: wasSealed || needsSeal,
      });
    });
    await this.producer.sendInPieces(letters, ended);
    deadLetters.inc({ topic }, letters.length);
    log.warn({ topic, count: letters.length }, 'Put messages on the dead-letter topic');
  }

  onApplicationShutdown(): Promise<void> {
    return this.producer.disconnect();
  }
}
