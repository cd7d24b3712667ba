import type { StackFile } from '@railseat/local-stack';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { ApiClient } from '../api-client';
import { CliError } from '../output';
import { Target } from '../target';
import { figuresOf, type LoadFigures, type Outcome } from './figures';
import { withFloor } from './floor';
import { Random } from './random';
import { Customers } from './requests';
import { Timetables } from './timetables';
import { measureUsage } from './usage';
import { answersOf, runWrk, writeRequests, type WrkResult, type WrkRun } from './wrk';

const SEED = 35;
const MAX_WARM_UP_SECONDS = 20;
const MAX_FLOOR_SECONDS = 10;
/** Requests are prepared for this rate, or for `RATE_HEADROOM` times the warm-up's if that is more. */
const MIN_PREPARED_PER_SECOND = 5000;
const RATE_HEADROOM = 2.5;
const DRAIN_POLL_MS = 50;
const DRAIN_TIMEOUT_MS = 120_000;

export type Scenario = (bench: Bench) => Promise<Outcome>;

export interface Load extends Pick<WrkRun, 'connections' | 'perSecond' | 'script'> {
  readonly kind: keyof typeof KINDS;
  /** Readies what `count` requests need, and gives a maker of them. */
  readonly prepare: (count: number) => Promise<() => string> | (() => string);
}

export interface Plan extends Load {
  /** Runs at the same time, at its `perSecond`. */
  readonly background?: Load;
  /** Runs during the measurement, until the signal aborts. */
  readonly probe?: (over: AbortSignal) => Promise<void>;
  readonly withoutFloor?: boolean;
}

/** A repeated order would be answered from its idempotency key, which is other work. */
const KINDS = {
  orders: { service: 'orderUrl', status: 201, repeatable: false },
  refusals: { service: 'orderUrl', status: 409, repeatable: false },
  searches: { service: 'ticketUrl', status: 200, repeatable: true },
} as const;

type Runs = [main: WrkRun, background: WrkRun | undefined];

export interface BenchOptions {
  readonly stack: StackFile;
  readonly seconds: number;
  readonly wrk: string;
  readonly scratchFolder: string;
  /** How many orders `aged` stores. */
  readonly agedOrders: number;
  readonly signal: AbortSignal;
}

/** What scenarios share: the stack, its trains, and one way to put it under load and measure. */
export class Bench {
  readonly random = new Random(SEED);
  readonly stack: StackFile;
  readonly target: Target;
  readonly customers: Customers;
  readonly timetables: Timetables;
  private files = 0;

  constructor(
    readonly options: BenchOptions,
    /** Of the scenarios that have run so far. */
    readonly outcomes: ReadonlyMap<string, Outcome>,
  ) {
    this.stack = options.stack;
    this.target = new Target(options.stack);
    this.customers = new Customers(this.target);
    this.timetables = new Timetables(this.target);
  }

  /** Warms up, measures until the relay and the reconciler have drained, and then takes the floor. */
  async measure(plan: Plan): Promise<LoadFigures> {
    const { seconds } = this.options;
    const [warmUp] = await this.drive(await this.readyAll(plan, warmUpSecondsFor(seconds), 0));
    const runs = await this.readyAll(plan, seconds, answersOf(warmUp) / warmUp.seconds);
    await this.drain();

    const [{ result, aside, drainSeconds }, usage] = await measureUsage(this.stack, async () => {
      const over = new AbortController();
      const [[measured, other]] = await Promise.all([
        this.drive(runs).finally(() => over.abort()),
        plan.probe?.(over.signal),
      ]);
      return { result: measured, aside: other, drainSeconds: await this.drain() };
    });

    const { status, repeatable } = KINDS[plan.kind];
    const count = result.statuses[status] ?? 0;
    const statuses = statusesOf(result, aside);
    if (count === 0) throw new CliError(`No answer was a ${status}: ${JSON.stringify(statuses)}`);
    if (result.repeated && !repeatable) throw new CliError('The prepared requests ran out.');
    const counted = { unit: plan.kind, count, seconds: result.seconds + drainSeconds };
    const meanAnswerBytes = Math.round(result.bodyBytes / answersOf(result));
    const figures = {
      ...figuresOf(counted, usage.set('wrk', { cpuMs: result.cpuMs })),
      ...{ drainSeconds, p50Ms: result.p50Ms, p99Ms: result.p99Ms, statuses, meanAnswerBytes },
    };
    if (plan.withoutFloor) return figures;
    const floorPerSecond = await this.floor(runs[0], { status, bytes: meanAnswerBytes });
    return { ...figures, floorPerSecond, shareOfFloor: figures.perSecond / floorPerSecond };
  }

  /** Waits until every commit has reached Kafka and the cache, and gives the seconds that took. */
  async drain(): Promise<number> {
    const relay = new ApiClient(this.stack.relayUrl);
    const startMs = performance.now();
    for (;;) {
      const backlog = await relay.get<Record<string, number>>('/backlog');
      const elapsedMs = performance.now() - startMs;
      if (Object.values(backlog).every((count) => count === 0)) return elapsedMs / 1000;
      if (elapsedMs > DRAIN_TIMEOUT_MS) {
        throw new CliError(`The stack does not drain: ${JSON.stringify(backlog)}`);
      }
      await pause(DRAIN_POLL_MS, undefined, { signal: this.options.signal });
    }
  }

  private async readyAll(plan: Plan, seconds: number, seenPerSecond: number): Promise<Runs> {
    return [
      await this.ready(plan, seconds, seenPerSecond),
      plan.background && (await this.ready(plan.background, seconds, 0)),
    ];
  }

  private drive([main, background]: Runs): Promise<[WrkResult, WrkResult | undefined]> {
    return Promise.all([this.wrk(main), background && this.wrk(background)]);
  }

  private async ready(load: Load, seconds: number, seenPerSecond: number): Promise<WrkRun> {
    const { connections, perSecond, script } = load;
    const rate = perSecond ?? Math.max(MIN_PREPARED_PER_SECOND, RATE_HEADROOM * seenPerSecond);
    const count = Math.ceil(rate * (seconds + 1)) + connections;
    const requestsFile = join(this.options.scratchFolder, `requests-${++this.files}`);
    await writeRequests(requestsFile, count, await load.prepare(count), this.options.signal);
    const url = this.stack[KINDS[load.kind].service];
    return { url, requestsFile, seconds, connections, perSecond, script };
  }

  private floor(
    { requestsFile, connections }: WrkRun,
    answer: { status: number; bytes: number },
  ): Promise<number> {
    const seconds = Math.min(MAX_FLOOR_SECONDS, this.options.seconds);
    return withFloor(answer, this.options.signal, async (url) => {
      await this.wrk({ url, requestsFile, connections, seconds: Math.ceil(seconds / 4) });
      const result = await this.wrk({ url, requestsFile, connections, seconds });
      return (result.statuses[answer.status] ?? NaN) / result.seconds;
    });
  }

  private wrk(run: WrkRun): Promise<WrkResult> {
    return runWrk(this.options.wrk, run, this.options.signal);
  }
}

const warmUpSecondsFor = (seconds: number): number => Math.min(MAX_WARM_UP_SECONDS, seconds);

function statusesOf(result: WrkResult, background: WrkResult | undefined): Record<string, number> {
  const aside = Object.entries(background?.statuses ?? {});
  return {
    ...result.statuses,
    ...(result.socketErrors > 0 && { 'no answer': result.socketErrors }),
    ...Object.fromEntries(aside.map(([status, count]) => [`background ${status}`, count])),
  };
}
