import { FAULTS } from './catalog';
import { check } from './checker/check';
import { type Call, type Evidence, successes } from './checker/evidence';
import { type Patch, patchedBuild } from './rig/patched-build';
import { Rig } from './rig/rig';
import { trial } from './trial';

type Name = keyof typeof FAULTS;

const HOLD_SECONDS = 6;

const load = { seed: 'short', crowd: 12 };
let rig: Rig;

jest.setTimeout(300_000);

beforeAll(async () => {
  rig = await Rig.start({ ticket: 1, order: 1, relay: 1 }, HOLD_SECONDS);
});

it.each<Name>([
  'redis-forgets-a-sale',
  'kafka-repeats-an-old-event',
  'rpc-repeats-a-cancellation',
  'mysql-cut-during-commit',
])('keeps every promise through %s', async (name) => {
  expect((await trial(rig, FAULTS[name], load)).violations).toEqual([]);
});

describe('the checker, given true evidence with one thing changed', () => {
  let truth: Evidence;

  beforeAll(async () => {
    const { violations, evidence } = await trial(rig, FAULTS['no-fault'], load);
    expect(violations).toEqual([]);
    truth = evidence;
  });

  const sale = () =>
    successes(truth, 'order').find(({ request }) => request.runId === truth.trains[0]!.runId)!;
  const withCall = (call: Partial<Call>) => ({ calls: [...truth.calls, { ...sale(), ...call }] });
  const editing = <T>(items: T[], edit: (item: T) => Partial<T>) =>
    items.map((item) => ({ ...item, ...edit(item) }));
  const delivering = (edit: (events: readonly any[]) => any[]) => ({
    delivered: new Map([...truth.delivered].map(([key, events]) => [key, edit(events)])),
  });
  const soldOut = { outcome: 'refused', answer: { code: 'sold-out' } } as const;

  it.each<[string, string, () => Partial<Evidence>]>([
    [
      'P2',
      'is not stored',
      () => ({ orders: truth.orders.filter(({ id }) => id !== sale().answer.id) }),
    ],
    ['P3', 'has no order', () => ({ orders: [] })],
    ['P3', 'holds', () => withCall({ request: { ...sale().request, passengers: [] } })],
    ['P4', 'used one key', () => ({ orders: [...truth.orders, ...truth.orders] })],
    ['P4', 'then told sold-out', () => withCall({ ...soldOut, startMs: sale().endMs })],
    [
      'P5',
      'after',
      () => ({
        orders: editing(truth.orders, ({ events }) => ({ events: [...events, ...events] })),
      }),
    ],
    [
      'P5',
      'cancelled unasked',
      () => ({ orders: editing(truth.orders, () => ({ status: 'cancelled' })) }),
    ],
    ['P6', 'has no owner', () => ({ holds: [] })],
    [
      'P7',
      'for tickets and fees',
      () => ({ orders: editing(truth.orders, () => ({ refunds: [] })) }),
    ],
    ['P8', 'Kafka has nothing', () => delivering((events) => events.slice(0, -1))],
    ['P8', 'Event 0', () => delivering((events) => events.toReversed())],
    [
      'P9',
      'offers',
      () => ({
        offered: editing(truth.offered, ({ pairs }) => ({
          pairs: editing(pairs!, () => ({ available: 0 })),
        })),
      }),
    ],
    [
      'P9',
      'free all along',
      () =>
        withCall({
          ...soldOut,
          startMs: 0,
          endMs: 0,
          request: { ...sale().request, passengers: [{ class: 'second' }] },
        }),
    ],
    [
      'P11',
      'got a 500',
      () => withCall({ attempts: [{ status: 500, hasRetryAfter: false, tookMs: 1 }] }),
    ],
    [
      'P11',
      'without Retry-After',
      () => withCall({ attempts: [{ status: 503, hasRetryAfter: false, tookMs: 1 }] }),
    ],
  ])('finds %s broken: "%s"', (promise, words, change) => {
    expect(check({ ...truth, ...change() })).toContainEqual(
      expect.objectContaining({ promise, text: expect.stringContaining(words) }),
    );
  });
});

describe('the checker, given a build without one of its guards', () => {
  // Nothing lapses, and no comparison with MySQL hides the damage, however slow the machine is.
  const settings = { RAILSEAT_HOLD_SECONDS: '3600', RAILSEAT_CACHE_TRUST_SECONDS: '3600' };

  it.each<[string, string, Name, Patch[]]>([
    [
      'P1',
      "MySQL's check of the seats",
      'redis-forgets-a-sale',
      [
        ['holds/hold-seller.js', /occupancy\.isFree\(part\.seat\.index, part\)/, 'true'],
        ['holds/ledger.js', /!occupancy\.isFree\(place\.seat, place\)/, 'false'],
      ],
    ],
    [
      'P9',
      "Lua's check of versions",
      'kafka-repeats-an-old-event',
      [['seat-cache/lua/pages.lua', /version_of\(offered\) > version_of\(current\)/, 'true']],
    ],
    [
      'P6',
      "the release's check of the owner",
      'rpc-repeats-a-cancellation',
      [
        ['holds/hold-decider.js', /if \(hold\.status === 'held'\)/, ''],
        [
          'holds/ledger.js',
          /throw new Error\(`Hold \$\{hold\.id\} owns no seats`\)/,
          'this.free(hold.runId, hold.terms.allocations)',
        ],
      ],
    ],
  ])('finds %s broken without %s', async (promise, _guard, fault, patches) => {
    await rig.restart(['ticket'], settings, patchedBuild(patches));
    const { violations } = await trial(rig, FAULTS[fault], load);
    expect(violations).toContainEqual(expect.objectContaining({ promise }));
  });
});
