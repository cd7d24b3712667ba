import { createHash } from 'node:crypto';
import { type Day, dateOf, parseDay } from './days';

const MAX_SLUG_LENGTH = 20;
/** 80 bits, five to a character. */
const DIGEST_LENGTH = 16;
const RUN_ID = /^([A-Za-z0-9]{1,20})-(\d{4})(\d\d)(\d\d)-([0-9a-v]{16})(?:-([1-9]\d{0,8}))?$/;

/** The parts of a run's id that come from its train's number and its list of stations. */
export interface Line {
  readonly slug: string;
  readonly digest: string;
}

export function slugOf(number: string): string {
  return number.replace(/[^A-Za-z0-9]/g, '').slice(0, MAX_SLUG_LENGTH) || 'train';
}

export function lineOf(number: string, stationCodes: readonly string[]): Line {
  const hex = createHash('sha256')
    .update(JSON.stringify([number, stationCodes]))
    .digest('hex');
  return {
    slug: slugOf(number),
    digest: BigInt(`0x1${hex.slice(0, 20)}`)
      .toString(32)
      .slice(-DIGEST_LENGTH),
  };
}

/** `ordinal` counts from 0 among the runs of one line on one day. */
export function runIdOf({ slug, digest }: Line, day: Day, ordinal: number): string {
  const date = dateOf(day);
  const id = `${slug}-${date.slice(0, 4)}${date.slice(5, 7)}${date.slice(8)}-${digest}`;
  return ordinal === 0 ? id : `${id}-${ordinal}`;
}

export function parseRunId(id: string): (Line & { day: Day; ordinal: number }) | undefined {
  const [, slug = '', year = '', month = '', dayOfMonth = '', digest, ordinal = 0] =
    RUN_ID.exec(id) ?? [];
  const day = parseDay(`${year}-${month}-${dayOfMonth}`);
  return digest && day !== undefined ? { slug, digest, day, ordinal: Number(ordinal) } : undefined;
}
