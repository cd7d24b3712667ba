import { readChangeEvent, toChangeEvent } from './change-event';

const key = { run_id: 'r1' };
const before = { run_id: 'r1', page: 0, version: 1, masks: 'AAE=' };
const after = { ...before, version: 2, masks: 'AAM=' };
const source = { db: 'd', table: 'seat_pages', gtid: 'g:1', ts_ms: 0 };
const bytes = (json: unknown) => Buffer.from(JSON.stringify(json));

test.each([
  ['c', { before: null, after }],
  ['u', { before, after }],
  ['d', { before, after: null }],
])('writes and reads back op %s', (op, change) => {
  const message = toChangeEvent('t', key, change, source);
  expect(JSON.parse(String(message.value))).toMatchObject({ op, source, ...change });
  const wire = { key: Buffer.from(message.key), value: Buffer.from(String(message.value)) };
  expect(readChangeEvent(wire)).toEqual({ key, change });
});

test('reads a snapshot row inside the schema wrapper', () => {
  const schema = { type: 'struct', fields: [] };
  const event = readChangeEvent({
    key: bytes({ schema, payload: { run_id: 'r1', page: 0 } }),
    value: bytes({ schema, payload: { before: null, after, op: 'r', transaction: null } }),
  });
  expect(event).toEqual({ key: { run_id: 'r1', page: 0 }, change: { before: null, after } });
});

test.each([null, bytes({ schema: null, payload: null })])('reads %p as a tombstone', (value) => {
  expect(readChangeEvent({ key: bytes(key), value })).toEqual({ key, change: 'tombstone' });
});

test.each([
  '',
  '{"op":',
  '7',
  '[]',
  '{"op":"u","after":{}}',
  '{"op":"c","after":[]}',
  '{"op":"t"}',
])('keeps the key of the unreadable value %p', (value) => {
  const event = readChangeEvent({ key: bytes(key), value: Buffer.from(value) });
  expect(event).toEqual({ key, change: 'unreadable' });
});
