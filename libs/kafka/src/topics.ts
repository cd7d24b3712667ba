import { CHANGE_TOPIC_PREFIX } from './change-event';

const HOUR_MS = 3_600_000;

export interface TopicDeclaration {
  readonly name: string;
  readonly partitions: number;
  readonly retentionMs: number;
}

/** A topic of domain events, such as `railseat.orders` and `railseat.inventory`. */
export function eventTopic(name: string): TopicDeclaration {
  return { name, partitions: 6, retentionMs: 7 * 24 * HOUR_MS };
}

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
