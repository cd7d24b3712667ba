import { createRequire } from 'node:module';
import fc from 'fast-check';
import './kafkajs-repairs';

const internal = createRequire(__filename);
const produceRequest = 'kafkajs/src/protocol/requests/produce/v7/request';

afterEach(() => jest.useRealTimers());

test('an idle connection arms no timer, and a throttled request is still sent', () => {
  jest.useFakeTimers();
  const RequestQueue = internal('kafkajs/src/network/requestQueue');
  const queue = new RequestQueue({ requestTimeout: 1000, logger: { debug: jest.fn() } });
  queue.checkPendingRequests();
  expect(jest.getTimerCount()).toBe(0);

  const sendRequest = jest.fn();
  queue.maybeThrottle(50);
  queue.push({ entry: { correlationId: 1 }, expectResponse: true, sendRequest });
  expect(sendRequest).not.toHaveBeenCalled();
  jest.advanceTimersByTime(50);
  expect(sendRequest).toHaveBeenCalledTimes(1);
  expect(jest.getTimerCount()).toBe(0);
});

test('the pooled encoder writes the bytes that the original does', async () => {
  const repaired = internal(produceRequest);
  let original = repaired;
  jest.isolateModules(() => {
    original = jest.requireActual(produceRequest);
  });
  expect(original).not.toBe(repaired);

  const text = fc.string({ unit: 'binary', maxLength: 20_000, size: 'large' });
  const message = fc.record({
    key: text,
    value: fc.option(text),
    timestamp: fc.integer({ min: 1e12, max: 2e12 }),
    headers: fc.dictionary(fc.string(), text, { maxKeys: 4 }),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(message, { minLength: 1 }), async (messages) => {
      const topicData = [{ topic: 't', partitions: [{ partition: 0, messages }] }];
      const hex = async (request: any) =>
        (await request({ acks: -1, timeout: 1, topicData }).encode()).buffer.toString('hex');
      expect(await hex(repaired)).toBe(await hex(original));
    }),
    { seed: 1, numRuns: 30 },
  );
});
