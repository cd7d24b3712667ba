import type { Outcome } from './figures';

export const FULL_SECONDS = 20;

export interface BenchReport {
  readonly machine: { cpu: string; cores: number; memoryGigabytes: number; node: string };
  readonly secondsPerScenario: number;
  readonly scenarios: Readonly<Record<string, Outcome | { readonly failure: string }>>;
  readonly audit: { readonly clean: boolean; readonly output: string };
}

const whole = (value: number): string => Math.round(value).toLocaleString('en-US');
const tenths = (value: number): string => value.toFixed(1);

export function reportText({ machine, secondsPerScenario, scenarios, audit }: BenchReport): string {
  const { cpu, cores, memoryGigabytes, node } = machine;
  const blocks = Object.entries(scenarios).map(([name, outcome]) =>
    'failure' in outcome ? `${name}: no figure. ${outcome.failure}` : outcomeText(name, outcome),
  );
  const short = `These runs are shorter than ${FULL_SECONDS} s, so their figures are only rough.`;
  return [
    `${cores} cores of ${cpu}, ${whole(memoryGigabytes)} GB, Node ${node}`,
    ...blocks,
    ...(secondsPerScenario < FULL_SECONDS ? [short] : []),
    audit.clean
      ? 'The audit is clean.'
      : `${audit.output}\nThe audit failed: every figure is void.`,
  ].join('\n\n');
}

function outcomeText(name: string, outcome: Outcome): string {
  const { unit, count, seconds, perSecond, drainSeconds, floorPerSecond, shareOfFloor } = outcome;
  const { p50Ms, p99Ms, statuses, meanAnswerBytes = 0, details, processes } = outcome;
  const list = <Value>(of: Record<string, Value>, text: (value: Value) => string | false): string =>
    Object.entries(of)
      .flatMap(([key, value]) => (text(value) === false ? [] : `${key} ${text(value) || ''}`))
      .join(', ');
  const drain = drainSeconds === undefined ? '' : `, of which ${tenths(drainSeconds)} s to drain`;
  const lines = {
    counted: `${whole(count)} in ${tenths(seconds)} s${drain}`,
    floor: floorPerSecond && `${tenths(100 * (shareOfFloor ?? 0))}% of ${whole(floorPerSecond)}/s`,
    latency: p50Ms && p99Ms && `p50 ${tenths(p50Ms)} ms, p99 ${tenths(p99Ms)} ms`,
    answers:
      statuses && `${list(statuses, (n) => `× ${whole(n)}`)}; mean ${whole(meanAnswerBytes)} bytes`,
    details: details && list(details, (value) => String(Number(value.toFixed(2)))),
    'CPU µs each': list(processes, ({ cpuMicroseconds }) => whole(cpuMicroseconds)),
    'peak MB': list(
      processes,
      (part) => part.peakMegabytes !== undefined && whole(part.peakMegabytes),
    ),
    target: `${outcome.target}: ${outcome.met ? 'met' : 'missed'}`,
  };
  const rows = Object.entries(lines).flatMap(([label, text]) =>
    text ? `  ${label.padEnd(12)} ${text}` : [],
  );
  return [`${name}: ${whole(perSecond)} ${unit}/s`, ...rows].join('\n');
}
