export interface OutgoingMessage {
  readonly topic: string;
  /** Messages with one key keep their order. */
  readonly key: string;
  /** Null is a tombstone. */
  readonly value: string | Buffer | null;
  readonly headers?: Readonly<Record<string, string | Buffer>>;
  /** Instead of the key's partition, if the topic has this one. */
  readonly partition?: number;
  /** Milliseconds since 1970. The default is the time of sending. */
  readonly timestamp?: string;
}

export interface IncomingMessage {
  readonly offset: string;
  /** Milliseconds since 1970, by the producer's clock. */
  readonly timestamp: string;
  readonly key: Buffer | null;
  readonly value: Buffer | null;
  readonly headers?: Readonly<Record<string, Buffer | string | (Buffer | string)[] | undefined>>;
}

/** Of a header that is repeated, the last value counts. */
export function headerOf({ headers }: IncomingMessage, name: string): Buffer | undefined {
  const value = [headers?.[name]].flat().at(-1);
  return value ? Buffer.from(value) : undefined;
}
