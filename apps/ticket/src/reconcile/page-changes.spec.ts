import fc from 'fast-check';
import { foldPageChanges } from './page-changes';

const row = (run_id: string, page: number, version: number, masks = [version]) => ({
  run_id,
  page,
  version,
  masks: Buffer.from(masks).toString('base64'),
});
const json = (value: unknown) => Buffer.from(JSON.stringify(value));
const event = (op: string, before: object | null, after: object | null) => ({
  key: json({ run_id: 'a' }),
  value: json({ op, before, after }),
});

test('keeps the newest state of each page, in whatever order and however often events come', () => {
  const events = [
    event('c', null, row('a', 0, 1)),
    event('u', row('a', 0, 1), row('a', 0, 3)),
    event('u', row('a', 0, 3), row('a', 0, 4)),
    event('c', null, row('a', 1, 2)),
    event('r', null, row('b', 0, 9)),
  ];
  const doubled = [...events, ...events];
  fc.assert(
    fc.property(fc.shuffledSubarray(doubled, { minLength: doubled.length }), (shuffled) => {
      const { pages, ...rest } = foldPageChanges(shuffled);
      expect(pages.sort((x, y) => x.version - y.version)).toEqual([
        { runId: 'a', page: 1, version: 2, masks: Buffer.from([2]) },
        { runId: 'a', page: 0, version: 4, masks: Buffer.from([4]) },
        { runId: 'b', page: 0, version: 9, masks: Buffer.from([9]) },
      ]);
      expect(rest).toEqual({ distrustedRunIds: [], unreadableCount: 0 });
    }),
    { seed: 1 },
  );
});

test.each([
  ['a delete', event('d', row('a', 0, 1), null), 0],
  ['a tombstone', { key: json({ run_id: 'a', page: 0 }), value: null }, 0],
  ['an edit with the same version', event('u', row('a', 0, 2), row('a', 0, 2, [7])), 0],
  ['an edit with a lower version', event('u', row('a', 0, 2), row('a', 0, 1)), 0],
  ['a row moved to another page', event('u', row('a', 0, 1), row('a', 1, 2)), 0],
  ['a value that is not JSON', { key: json({ run_id: 'a' }), value: Buffer.from('{') }, 1],
  ['masks that are not base64', event('c', null, { ...row('a', 0, 1), masks: '!' }), 1],
  ['a negative page', event('c', null, row('a', -1, 1)), 1],
  ['a version too large for Redis', event('c', null, row('a', 0, 2 ** 48, [1])), 1],
])('distrusts the run after %s', (_, message, unreadableCount) => {
  expect(foldPageChanges([message])).toEqual({
    pages: [],
    distrustedRunIds: ['a'],
    unreadableCount,
  });
});

test('a message that names no run is counted and holds up nothing', () => {
  const junk = { key: null, value: Buffer.from([0xff]) };
  const changes = foldPageChanges([junk, event('c', null, row('a', 0, 1))]);
  expect(changes).toMatchObject({
    pages: [{ version: 1 }],
    distrustedRunIds: [],
    unreadableCount: 1,
  });
});
