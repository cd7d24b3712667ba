import type { Stretch } from '@railseat/seating';
import type { Run } from '@railseat/timetable';
import { randomBytes } from 'node:crypto';
import type { Target } from '../target';
import type { Random } from './random';

const MAX_DRAWS = 1000;

export interface Trip extends Stretch {
  readonly run: Run;
  readonly class: string;
}

/** A random stretch that is sold, in a class drawn in proportion to its seats. */
export function randomTrip(nextRun: () => Run, random: Random): Trip {
  for (let draw = 0; draw < MAX_DRAWS; draw++) {
    const run = nextRun();
    const one = random.integer(0, run.stops.length - 1);
    const other = random.integer(0, run.stops.length - 1);
    const stretch = { fromStop: Math.min(one, other), toStop: Math.max(one, other) };
    const seat = random.pick(run.layout.seats);
    if (run.price(stretch, seat.class) !== undefined) return { run, ...stretch, class: seat.class };
  }
  throw new Error('Hardly any stretch of the timetable has a fare');
}

export interface OrderCall {
  readonly token: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly json: object;
}

/** Makes each order for a new customer, whose passengers have never travelled. */
export class Customers {
  /** Keeps them apart from those of an earlier benchmark on the same stack. */
  private readonly tag = randomBytes(3).toString('hex').toUpperCase();
  private count = 0;

  constructor(private readonly target: Target) {}

  order({ run, fromStop, toStop, class: seatClass }: Trip, partySize = 1): OrderCall {
    const id = `${this.tag}${String(++this.count).padStart(8, '0')}`;
    const passengers = Array.from({ length: partySize }, (_, index) => ({
      name: `Rider ${id}`,
      documentId: `P${id}${index}`,
      class: seatClass,
    }));
    return {
      token: this.target.mint({ customer: `bench-${id}` }),
      headers: { 'Idempotency-Key': `order-${id}` },
      json: { runId: run.id, fromStop, toStop, passengers },
    };
  }
}

export function orderRequest({ token, headers, json }: OrderCall): string {
  const body = JSON.stringify(json);
  return [
    'POST /v1/orders HTTP/1.1',
    'Host: localhost',
    `Authorization: Bearer ${token}`,
    ...Object.entries(headers).map(([name, value]) => `${name}: ${value}`),
    'Content-Type: application/json',
    `Content-Length: ${Buffer.byteLength(body)}`,
    '',
    body,
  ].join('\r\n');
}

export function searchRequest(query: { from: string; to: string; date: string }): string {
  const search = new URLSearchParams(query).toString();
  return `GET /v1/availability?${search} HTTP/1.1\r\nHost: localhost\r\n\r\n`;
}
