import fc from 'fast-check';
import { requireInternal } from './kafkajs-internals';
import './kafkajs-repairs';

const internal = (path: string): any => requireInternal(path);

afterEach(() => jest.useRealTimers());

test('an idle connection arms no timer, and a throttled request is still sent', () => {
  jest.useFakeTimers();
  const RequestQueue = internal('network/requestQueue');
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

test.each([{}, { producerId: '7' }, { compression: 1 }])(
  'a request with %j is encoded to the bytes that kafkajs would write',
  async (extra) => {
    jest.useFakeTimers({ doNotFake: ['nextTick'] });
    const original = internal('protocol/requests/produce/v7/request');
    const repaired = internal('protocol/requests/produce').protocol({ version: 7 });
    const bytes = fc.oneof(
      fc.string({ unit: 'binary' }),
      fc.constantFrom(63, 64, 8191, 8192).map((length) => Buffer.alloc(length, length)),
    );
    const message = fc.record(
      {
        key: fc.option(bytes),
        value: fc.option(bytes),
        headers: fc.dictionary(fc.string(), fc.oneof(bytes, fc.array(bytes, { maxLength: 2 })), {
          maxKeys: 3,
        }),
      },
      { requiredKeys: ['value'] },
    );
    const messages = fc.array(message, { minLength: 1, maxLength: 80, size: 'max' });
    const partitions = fc.array(fc.record({ partition: fc.nat(), messages }), { maxLength: 2 });
    const topics = fc.array(fc.record({ topic: fc.string(), partitions }), { maxLength: 2 });
    await fc.assert(
      fc.asyncProperty(topics, async (topicData) => {
        const options = { acks: -1, timeout: 1, topicData, ...extra };
        const hex = async (request: any) => (await request.encode()).buffer.toString('hex');
        expect(await hex(repaired(options).request)).toBe(await hex(original(options)));
      }),
      { seed: 1, numRuns: 25 },
    );
  },
);
