import { groups, sum } from './checker/evidence';
import type { Result } from './trial';

const seconds = (ms: number) => (ms / 1000).toFixed(1);
const table = (head: string[], rows: unknown[][]) =>
  [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');

function tally(calls: Result['calls']) {
  const count = (outcome: string) => calls.filter((call) => call.outcome === outcome).length;
  const attempts = sum(calls.map((call) => call.attempts.length));
  return [count('succeeded'), count('refused'), attempts - count('succeeded') - count('refused')];
}

/** Two Markdown tables: by fault, and by operation. */
export function reportOf(results: ReadonlyMap<string, Result>) {
  const outcomes = ['succeeded', 'refused', 'unknown'];
  const byFault = [...results].map(([name, result]) => [
    `\`${name}\``,
    ...tally(result.calls),
    result.violations.length,
    ...[result.sellingMs, result.exactMs, result.convergedMs, result.slowestMs].map(seconds),
    Object.entries(result.figures)
      .map((figure) => figure.join(' '))
      .join(', '),
  ]);
  const calls = [...results.values()].flatMap((result) => result.calls);
  const byOperation = [
    ...groups(calls, ({ operation, overKafka }) =>
      overKafka ? `${operation}, by Kafka` : operation,
    ),
    ['all', calls] as const,
  ];
  return `${[
    table(
      ['fault', ...outcomes, 'violations', 'selling', 'exact', 'converged', 'slowest', 'notes'],
      byFault,
    ),
    table(
      ['operation', ...outcomes],
      byOperation.map(([operation, some]) => [operation, ...tally(some)]),
    ),
  ].join('\n\n')}\n`;
}
