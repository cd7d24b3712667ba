import type { IncomingMessage, OutgoingMessage } from './message';

/** Columns by name. As in Debezium's JSON, a binary column is base64 and an integer is a number. */
export type ChangeRow = Readonly<Record<string, unknown>>;

export interface ChangeSource {
  readonly db: string;
  readonly table: string;
  readonly gtid: string;
  /** When MySQL ran the statement, to the second. */
  readonly ts_ms: number;
}

export interface RowChange {
  /** Null for an insert, and for a row that Debezium read in a snapshot. */
  readonly before: ChangeRow | null;
  /** Null for a delete. */
  readonly after: ChangeRow | null;
}

export interface ReadChangeEvent {
  /** Undefined when it is missing or unreadable. */
  readonly key: ChangeRow | undefined;
  readonly change: RowChange | 'tombstone' | 'unreadable';
}

/** Debezium's `topic.prefix`, with which it writes to the same topics as the relay. */
export const CHANGE_TOPIC_PREFIX = 'railseat';

/** Debezium's change-event envelope, as its JSON converter writes it with schemas off. */
export function toChangeEvent(
  topic: string,
  key: ChangeRow,
  { before, after }: RowChange,
  source: ChangeSource,
): OutgoingMessage {
  return {
    topic,
    key: JSON.stringify(key),
    value: JSON.stringify({
      before,
      after,
      source: { connector: 'mysql', name: CHANGE_TOPIC_PREFIX, ...source },
      op: after === null ? 'd' : before === null ? 'c' : 'u',
      ts_ms: Date.now(),
    }),
  };
}

/** Reads what `toChangeEvent` or Debezium wrote, with schemas on or off. It never throws. */
export function readChangeEvent(message: Pick<IncomingMessage, 'key' | 'value'>): ReadChangeEvent {
  const key = readPayload(message.key);
  return { key: isRow(key) ? key : undefined, change: readChange(readPayload(message.value)) };
}

function readChange(envelope: unknown): ReadChangeEvent['change'] {
  if (envelope === null) return 'tombstone';
  if (!isRow(envelope)) return 'unreadable';
  const { op, before, after } = envelope;
  if ((op === 'c' || op === 'r') && isRow(after)) return { before: null, after };
  if (op === 'u' && isRow(before) && isRow(after)) return { before, after };
  if (op === 'd' && isRow(before)) return { before, after: null };
  return 'unreadable';
}

/** Undefined when the bytes are not JSON. */
function readPayload(bytes: Buffer | null): unknown {
  if (bytes === null) return null;
  try {
    const json: unknown = JSON.parse(bytes.toString());
    return isRow(json) && 'schema' in json && 'payload' in json ? json.payload : json;
  } catch {
    return undefined;
  }
}

function isRow(value: unknown): value is ChangeRow {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
