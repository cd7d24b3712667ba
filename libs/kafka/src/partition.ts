const SEED = 0x9747b28c;
const MIX = 0x5bd1e995;

/**
 * The Java client's choice, by MurmurHash2, so that a key lands on one partition whoever sends it.
 * kafkajs gets the same answer slowly, with BigInts.
 */
export function partitionOf(key: string, partitions: number): number {
  const bytes = Buffer.from(key);
  const tailBytes = bytes.length % 4;
  const tailStart = bytes.length - tailBytes;
  let hash = SEED ^ bytes.length;
  for (let at = 0; at < tailStart; at += 4) {
    const word = Math.imul(bytes.readInt32LE(at), MIX);
    hash = Math.imul(hash, MIX) ^ Math.imul(word ^ (word >>> 24), MIX);
  }
  if (tailBytes > 0) hash = Math.imul(hash ^ bytes.readUIntLE(tailStart, tailBytes), MIX);
  hash = Math.imul(hash ^ (hash >>> 13), MIX);
  return ((hash ^ (hash >>> 15)) & 0x7fff_ffff) % partitions;
}
