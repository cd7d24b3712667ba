import fc from 'fast-check';
import { Partitioners } from 'kafkajs';
import { partitionOf } from './partition';

test("a key gets the partition that kafkajs's Java-compatible partitioner gives it", () => {
  const reference = Partitioners.DefaultPartitioner();
  const keys = fc.oneof(fc.string({ maxLength: 64, size: 'max' }), fc.string({ unit: 'binary' }));
  fc.assert(
    fc.property(keys, fc.integer({ min: 1, max: 100 }), (key, length) => {
      const partitionMetadata: any = Array.from({ length }, (_, partitionId) => ({ partitionId }));
      const expected = reference({ topic: 't', partitionMetadata, message: { key, value: '' } });
      expect(partitionOf(key, length)).toBe(expected);
    }),
    { seed: 1, numRuns: 1000 },
  );
});
