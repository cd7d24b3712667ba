import { createRequire } from 'node:module';

// kafkajs is no longer maintained, so the repairs below will not arrive in a release. They reach
// into its internals; kafkajs-repairs.spec.ts fails if those change.
const requireInternal = createRequire(__filename);

interface RequestQueue {
  pending: unknown[];
  scheduleCheckPendingRequests: (this: RequestQueue) => void;
}

interface Encoder {
  buf: Buffer;
  offset: number;
  ensureAvailable: (this: Encoder, bytes: number) => void;
  writeUVarInt: (this: Encoder, value: number) => Encoder;
}

const MIN_ENCODER_BYTES = 64;
const MAX_VARINT_BYTES = 5;

/** Every connection re-arms a 1 ms timer for ever, even with no request waiting. */
function stopIdleTimer(): void {
  const { prototype } = requireInternal('kafkajs/src/network/requestQueue') as {
    prototype: RequestQueue;
  };
  const schedule = prototype.scheduleCheckPendingRequests;
  prototype.scheduleCheckPendingRequests = function () {
    if (this.pending.length > 0) schedule.call(this);
  };
}

/**
 * Each header of each message gets its own zeroed 512-byte allocation, and each length prefix a
 * Buffer. Taking them from Node's pool halves the cost of sending a message; the bytes are the same.
 */
function poolEncoderBuffers(): void {
  const encoder = requireInternal('kafkajs/src/protocol/encoder') as {
    prototype: Encoder;
    nextPowerOfTwo: () => number;
  };
  // With ensureAvailable replaced, this only sizes the constructor's allocation.
  encoder.nextPowerOfTwo = () => 0;
  encoder.prototype.ensureAvailable = function (bytes) {
    const neededBytes = this.offset + bytes;
    if (neededBytes <= this.buf.length) return;
    const grown = Buffer.allocUnsafe(Math.max(MIN_ENCODER_BYTES, 2 * neededBytes));
    if (this.offset > 0) grown.set(this.buf);
    this.buf = grown;
  };
  encoder.prototype.writeUVarInt = function (value) {
    this.ensureAvailable(MAX_VARINT_BYTES);
    let rest = value >>> 0;
    for (; rest > 0x7f; rest >>>= 7) this.buf[this.offset++] = (rest & 0x7f) | 0x80;
    this.buf[this.offset++] = rest;
    return this;
  };
}

stopIdleTimer();
poolEncoderBuffers();
