import { headerOf, type IncomingMessage, type OutgoingMessage } from './message';
import { DEAD_LETTER_TOPIC } from './topics';

/** A message that could not be served, where it came from, and why. */
export interface DeadLetter {
  readonly topic: string;
  readonly partition: number;
  readonly offset: string;
  readonly timestamp: string;
  readonly key: string;
  readonly value: Buffer | null;
  /** Whether the value is encrypted, so that only the order service can read it. */
  readonly sealed: boolean;
  readonly code: string;
  readonly reason: string;
}

export const SEALED_HEADER = 'railseat_sealed';
const REPLAYED_HEADER = 'railseat_replayed';
const sealedHeader = (sealed: boolean): Record<string, string> =>
  sealed ? { [SEALED_HEADER]: 'true' } : {};

export function toDeadLetterMessage(letter: DeadLetter): OutgoingMessage {
  return {
    topic: DEAD_LETTER_TOPIC.name,
    key: letter.key,
    value: letter.value,
    headers: {
      railseat_topic: letter.topic,
      railseat_partition: String(letter.partition),
      railseat_offset: letter.offset,
      railseat_timestamp: letter.timestamp,
      railseat_code: letter.code,
      railseat_reason: letter.reason,
      ...sealedHeader(letter.sealed),
    },
  };
}

/** The message again, with its first time so that a deadline still holds, and a note of the replay. */
export function toReplay(letter: DeadLetter): [message: OutgoingMessage, note: OutgoingMessage] {
  const { topic, key, value, sealed, timestamp } = letter;
  const noteHeaders = { [REPLAYED_HEADER]: originOf(letter) };
  return [
    { topic, key, value, timestamp, headers: sealedHeader(sealed) },
    { topic: DEAD_LETTER_TOPIC.name, key, value: null, headers: noteHeaders },
  ];
}

/** From all of the topic: each letter once, by the offset of its first copy, unless it was replayed. */
export function pendingDeadLetters(messages: readonly IncomingMessage[]): Map<string, DeadLetter> {
  const seen = new Set(messages.map((message) => headerOf(message, REPLAYED_HEADER)?.toString()));
  const pending = new Map<string, DeadLetter>();
  for (const message of messages) {
    const letter = readDeadLetter(message);
    if (letter.topic === '' || seen.has(originOf(letter))) continue;
    seen.add(originOf(letter));
    pending.set(message.offset, letter);
  }
  return pending;
}

function readDeadLetter(message: IncomingMessage): DeadLetter {
  const text = (name: string): string => headerOf(message, name)?.toString() ?? '';
  return {
    topic: text('railseat_topic'),
    partition: Number(text('railseat_partition')),
    offset: text('railseat_offset'),
    timestamp: text('railseat_timestamp'),
    key: message.key?.toString() ?? '',
    value: message.value,
    sealed: text(SEALED_HEADER) !== '',
    code: text('railseat_code'),
    reason: text('railseat_reason'),
  };
}

function originOf({ topic, partition, offset, timestamp }: DeadLetter): string {
  return `${topic}/${partition}/${offset}/${timestamp}`;
}
