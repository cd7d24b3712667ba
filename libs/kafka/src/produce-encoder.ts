import type { Message } from 'kafkajs';
import { requireInternal } from './kafkajs-internals';

type Field = string | Buffer | null | undefined;

/** kafkajs's growing buffer, with Kafka's primitive types. */
interface Encoder {
  readonly buffer: Buffer;
  writeInt8(value: number): this;
  writeInt16(value: number): this;
  writeInt32(value: number): this;
  writeUInt32(value: number): this;
  writeInt64(value: number): this;
  writeString(value: string | null): this;
  writeBuffer(value: Buffer): this;
}

export interface ProduceRequest {
  readonly acks: number;
  readonly timeout: number;
  readonly topicData: readonly {
    readonly topic: string;
    readonly partitions: readonly { partition: number; messages: readonly Message[] }[];
  }[];
}

const Encoder = requireInternal('protocol/encoder') as new (initialBytes?: number) => Encoder;
const crc32C = requireInternal('protocol/recordBatch/crc32C') as (bytes: Buffer) => number;

const MAGIC = 2;
const NO_PRODUCER_ID = -1;
/** The partition leader's epoch, the magic byte and the checksum. */
const BEFORE_CHECKED_BYTES = 9;
/** The base offset and the batch's length. */
const BEFORE_BATCH_BYTES = 12;

/**
 * A Produce request of versions 3 to 7, uncompressed and without a producer id, byte for byte as
 * kafkajs writes it. kafkajs allocates a buffer for every header and every length, which made
 * encoding over half of the relay's work.
 */
export function encodeProduceRequest({ acks, timeout, topicData }: ProduceRequest): Encoder {
  const request = new Encoder().writeString(null).writeInt16(acks).writeInt32(timeout);
  request.writeInt32(topicData.length);
  for (const { topic, partitions } of topicData) {
    request.writeString(topic).writeInt32(partitions.length);
    for (const { partition, messages } of partitions) {
      const checked = encodeBatchBody(messages);
      const batchBytes = BEFORE_CHECKED_BYTES + checked.length;
      request.writeInt32(partition).writeInt32(BEFORE_BATCH_BYTES + batchBytes);
      request.writeInt64(0).writeInt32(batchBytes);
      request.writeInt32(0).writeInt8(MAGIC).writeUInt32(crc32C(checked)).writeBuffer(checked);
    }
  }
  return request;
}

function encodeBatchBody(messages: readonly Message[]): Buffer {
  const nowMs = Date.now();
  const head = new Encoder(63).writeInt16(0).writeInt32(messages.length - 1);
  head.writeInt64(nowMs).writeInt64(nowMs);
  head.writeInt64(NO_PRODUCER_ID).writeInt16(0).writeInt32(0).writeInt32(messages.length);

  const records = messages.map(measure);
  const totalBytes = records.reduce((sum, { bytes }) => sum + sizeOf(bytes) + bytes, 0);
  const body = Buffer.allocUnsafe(head.buffer.length + totalBytes);
  let at = head.buffer.copy(body);
  records.forEach(({ fields, lengths, bytes }, offsetDelta) => {
    at = writeVarint(body, at, bytes);
    // The attributes and the timestamp's delta.
    at = body.writeUInt16BE(0, at);
    at = writeVarint(body, at, offsetDelta);
    fields.forEach((field, index) => {
      at = writeVarint(body, at, lengths[index] ?? -1);
      if (typeof field === 'string') at += body.write(field, at);
      else if (field) at += field.copy(body, at);
      if (index === 1) at = writeVarint(body, at, fields.length / 2 - 1);
    });
  });
  return body;
}

interface MeasuredRecord {
  /** The key and the value, and then each header's name and value. */
  readonly fields: Field[];
  readonly lengths: number[];
  readonly bytes: number;
}

function measure({ key, value, headers = {} }: Message, offsetDelta: number): MeasuredRecord {
  const fields: Field[] = [key, value];
  for (const name in headers) {
    const header = headers[name];
    if (Array.isArray(header)) for (const each of header) fields.push(name, each);
    else fields.push(name, header);
  }
  const lengths = fields.map((field) => (field == null ? -1 : Buffer.byteLength(field)));
  let bytes = 2 + sizeOf(offsetDelta) + sizeOf(fields.length / 2 - 1);
  for (const length of lengths) bytes += sizeOf(length) + Math.max(0, length);
  return { fields, lengths, bytes };
}

const zigzag = (value: number): number => (value << 1) ^ (value >> 31);

function sizeOf(varint: number): number {
  return Math.ceil((32 - Math.clz32(zigzag(varint) | 1)) / 7);
}

function writeVarint(buffer: Buffer, offset: number, value: number): number {
  let at = offset;
  let rest = zigzag(value);
  for (; rest > 0x7f; rest >>>= 7) buffer[at++] = (rest & 0x7f) | 0x80;
  buffer[at++] = rest;
  return at;
}
