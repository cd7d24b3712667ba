import { eventually, row } from '../support';
import type { Violation } from './checker/check';
import type { Rig } from './rig/rig';
import { type Load, PATIENCE_MS, Round } from './round';

export interface Fault {
  /** For the report. */
  what: string;
  /** Injects the fault, proves that it fired, and heals it. It may give violations that it saw. */
  strike(round: Round): Promise<Violation[] | undefined> | Promise<void>;
  /** It is staged with a few customers of its own, and needs no crowd. */
  staged?: boolean;
  prepare?(rig: Rig): Promise<unknown>;
  cleanUp?(rig: Rig): Promise<unknown>;
}

export type Result = Awaited<ReturnType<typeof trial>>;

/** Runs one fault under the workload, and says what the checker found. */
export async function trial(rig: Rig, fault: Fault, load: Load) {
  const round = new Round(rig, load);
  try {
    await fault.prepare?.(rig);
    const spare = await round.reserve({ ...row('ABC DF'), rows: 10 });
    if (!fault.staged) {
      await round.startCrowd();
      await round.progress();
    }
    const seen = (await fault.strike(round)) ?? [];
    const healedAtMs = Date.now();
    const selling = eventually(async () => {
      const customer = round.customer();
      const { answer } = await customer.order(spare);
      return (await customer.pay(answer.id, answer.total)).outcome === 'succeeded';
    }, PATIENCE_MS).then(() => Date.now() - healedAtMs);
    const [sellingMs, timings] = await Promise.all([
      selling,
      seen.length > 0 ? { violations: seen, convergedMs: 0, exactMs: 0 } : round.converge(),
    ]);
    // The sale on the spare train may have ended after the last check.
    const { violations } = timings.violations.length > 0 ? timings : await round.converge();
    const crashes = rig.deaths.splice(0).map((text) => ({ promise: 'P11', final: true, text }));
    const { calls } = round.history;
    return {
      ...timings,
      violations: [...violations, ...crashes],
      sellingMs,
      calls,
      evidence: await round.gather(),
      figures: round.figures,
      slowestMs: calls
        .flatMap(({ attempts }) => attempts)
        .reduce((slowest, { tookMs }) => Math.max(slowest, tookMs), 0),
    };
  } finally {
    await rig.revive();
    await round.close();
    await fault.cleanUp?.(rig);
  }
}
