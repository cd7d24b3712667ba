import { readSettings, setting, SettingsError } from '@railseat/runtime';
import { IANAZone } from 'luxon';
import { readFileSync } from 'node:fs';
import { z } from 'zod';

const MAX_HOLD_SECONDS = 86_400;
const MAX_SEAT_CHANGES = 15;

const percent = z.number().min(0).max(100);
const limit = z.int().min(1).max(1000);
const minorUnits = z.int().min(0).max(1_000_000);
const minutes = z.int().min(0).max(10_080);
const clockTime = z.string().regex(/^([01]\d|2[0-3]):[0-5]\d$/, 'must be HH:MM');

/** The first band whose `fromHours` have yet to run out before departure applies. */
const feeBands = z
  .array(z.strictObject({ fromHours: z.number().min(0), percent }))
  .max(20)
  .refine(
    (bands) =>
      bands.at(-1)?.fromHours === 0 &&
      bands.every((band, at) => band.fromHours < (bands[at - 1]?.fromHours ?? Infinity)),
    'must fall from band to band, and end with fromHours 0',
  );
export type FeeBands = z.infer<typeof feeBands>;

const bands = (...pairs: [fromHours: number, percent: number][]): FeeBands =>
  pairs.map(([fromHours, share]) => ({ fromHours, percent: share }));

/** Every number in the booking rules. The defaults are those of China Railway's 12306. */
export const policySchema = z.strictObject({
  holdSeconds: z.int().min(1).max(MAX_HOLD_SECONDS).default(1200),
  sale: z
    .strictObject({
      days: z.int().min(1).max(366).default(15),
      releaseTime: clockTime.default('00:00'),
      releaseTimeByStation: z.record(z.string(), clockTime).default({}),
      closesMinutes: minutes.default(5),
      maxSeatChanges: z.int().min(0).max(MAX_SEAT_CHANGES).default(MAX_SEAT_CHANGES),
    })
    .prefault({}),
  farePercent: z
    .strictObject({ child: percent.default(50), student: percent.default(75) })
    .prefault({}),
  limits: z
    .strictObject({
      unpaidOrders: limit.default(1),
      cancellationsPerDay: limit.default(3),
      waitlistEntries: limit.default(6),
      timeZone: z
        .string()
        .refine((zone) => IANAZone.isValidZone(zone), 'must be an IANA time zone')
        .default('Asia/Shanghai'),
    })
    .prefault({}),
  refund: z
    .strictObject({
      fees: feeBands.default(bands([192, 0], [48, 5], [24, 10], [0, 20])),
      roundTo: minorUnits.min(1).default(50),
      minFee: minorUnits.default(200),
      closesMinutes: minutes.default(0),
    })
    .prefault({}),
  change: z
    .strictObject({
      laterDateFees: feeBands.default(bands([48, 0], [24, 5], [0, 15])),
      roundTo: minorUnits.min(1).default(50),
      closesMinutes: minutes.default(0),
    })
    .prefault({}),
});

export type Policy = z.infer<typeof policySchema>;

/** The injection token of the `Policy`. */
export const POLICY = Symbol('policy');

export function loadPolicy(env: NodeJS.ProcessEnv = process.env): Policy {
  const { policyFile, holdSeconds } = readSettings(
    {
      policyFile: z.string().optional(),
      holdSeconds: setting.integer(1, MAX_HOLD_SECONDS).optional(),
    },
    env,
  );
  try {
    const policy = policySchema.parse(
      policyFile ? JSON.parse(new TextDecoder().decode(readFileSync(policyFile))) : {},
    );
    return { ...policy, holdSeconds: holdSeconds ?? policy.holdSeconds };
  } catch (error) {
    const reason = error instanceof z.ZodError ? z.prettifyError(error) : String(error);
    throw new SettingsError(`RAILSEAT_POLICY_FILE: ${reason}`);
  }
}
