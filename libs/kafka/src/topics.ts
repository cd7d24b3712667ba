import { CHANGE_TOPIC_PREFIX } from './change-event';

const HOUR_MS = 3_600_000;

export interface TopicDeclaration {
  readonly name: string;
  readonly partitions: number;
  readonly retentionMs: number;
  /** Has the broker undo its producers' compression, since kafkajs reads only gzip. */
  readonly uncompressed?: boolean;
}

/** A topic of domain events, such as `railseat.orders` and `railseat.inventory`. */
export function eventTopic(name: string): TopicDeclaration {
  return { name, partitions: 6, retentionMs: 7 * 24 * HOUR_MS };
}

/** Requests for the order service. They can hold passengers' details, so they are not kept long. */
export function commandTopic(name: string, partitions = 3): TopicDeclaration {
  return { name, partitions, retentionMs: 3 * 24 * HOUR_MS, uncompressed: true };
}

/** Where Nest's `ClientKafka` expects the answers to a command. */
export function replyTopicOf(command: string): TopicDeclaration {
  return { name: `${command}.reply`, partitions: 3, retentionMs: HOUR_MS };
}

/** One partition, so that an offset names a letter. */
export const DEAD_LETTER_TOPIC: TopicDeclaration = {
  name: 'railseat.dead-letters',
  partitions: 1,
  retentionMs: 90 * 24 * HOUR_MS,
};

/** Kept briefly: a cache that misses an event is mended from MySQL. */
export function seatPagesTopic(ticketDatabase: string): TopicDeclaration {
  return {
    name: `${CHANGE_TOPIC_PREFIX}.${ticketDatabase}.seat_pages`,
    partitions: 3,
    retentionMs: HOUR_MS,
  };
}

/** The consumer group of the `ticket` copies that share one database and one Redis. */
export function reconcilerGroup(ticketDatabase: string): string {
  return `railseat.reconciler.${ticketDatabase}`;
}

export function isTopicName(name: string): boolean {
  return /^(?!\.\.?$)[\w.-]{1,249}$/.test(name);
}
