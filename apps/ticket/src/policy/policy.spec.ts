import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { changeFee, fareFor, refundFee } from './fees';
import { loadPolicy } from './policy';

const HOUR_MS = 3_600_000;
const policy = loadPolicy({});

it.each([
  [53300, 192 * HOUR_MS, 0],
  [53300, 192 * HOUR_MS - 1, 2650],
  [53300, 48 * HOUR_MS, 2650],
  [53300, 48 * HOUR_MS - 1, 5350],
  [53300, 24 * HOUR_MS, 5350],
  [53300, 24 * HOUR_MS - 1, 10650],
  [22450, 30 * HOUR_MS, 2250],
  [4250, 30 * HOUR_MS, 450],
  [1000, 100 * HOUR_MS, 200],
  [150, 100 * HOUR_MS, 150],
])('charges for a refund of %i, %i ms before departure, %i', (fare, msToDeparture, fee) => {
  expect(refundFee(policy, fare, msToDeparture)).toBe(fee);
});

it.each([
  [true, 48 * HOUR_MS, 0],
  [true, 48 * HOUR_MS - 1, 1100],
  [true, 24 * HOUR_MS, 1100],
  [true, 24 * HOUR_MS - 1, 3350],
  [false, 1, 0],
])(
  'charges for a change (to a later date: %s), %i ms before, %i',
  (toLaterDate, msToDeparture, fee) => {
    expect(changeFee(policy, { oldFare: 53300, newFare: 22300, toLaterDate, msToDeparture })).toBe(
      fee,
    );
    expect(changeFee(policy, { oldFare: 22300, newFare: 53300, toLaterDate, msToDeparture })).toBe(
      fee,
    );
  },
);

it('discounts children and students', () => {
  const types = ['adult', 'child', 'student'] as const;
  expect(types.map((type) => fareFor(policy, type, 53300))).toEqual([53300, 26650, 39975]);
});

describe('a policy file', () => {
  function load(text: string, env = {}) {
    const folder = mkdtempSync(join(tmpdir(), 'railseat-policy-'));
    try {
      writeFileSync(join(folder, 'policy.json'), text);
      return loadPolicy({ RAILSEAT_POLICY_FILE: join(folder, 'policy.json'), ...env });
    } finally {
      rmSync(folder, { recursive: true });
    }
  }

  it('changes what it names, and keeps the other defaults', () => {
    const loaded = load('\uFEFF{"holdSeconds": 60, "sale": {"days": 30}}', {
      RAILSEAT_HOLD_SECONDS: '5',
    });
    expect(loaded).toEqual({ ...policy, holdSeconds: 5, sale: { ...policy.sale, days: 30 } });
  });

  it.each([
    ['{"sale": {"dayz": 3}}', 'dayz'],
    ['{"refund": {"fees": [{"fromHours": 24, "percent": 5}]}}', 'refund.fees'],
    ['{"limits": {"timeZone": "Mars"}}', 'limits.timeZone'],
    ['{', 'RAILSEAT_POLICY_FILE'],
  ])('is refused for %s', (text, named) => {
    expect(() => load(text)).toThrow(named);
  });
});
