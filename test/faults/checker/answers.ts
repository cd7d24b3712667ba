import type { Evidence, Operation } from './evidence';

/** The only refusals that the workload's requests can deserve. */
const DESERVED: Partial<Record<Operation, string[]>> = {
  order: ['sold-out', 'deadline-passed'],
  pay: ['order-closed', 'already-paid', 'amount-mismatch'],
  cancel: ['order-closed', 'already-paid'],
  change: ['sold-out'],
  refund: ['change-pending'],
  block: ['unseats-passengers'],
  join: ['seats-available'],
};

export function* failuresAreAnsweredProperly({ calls }: Evidence) {
  for (const { operation, actor, attempts, outcome, answer } of calls) {
    for (const { status, hasRetryAfter } of attempts) {
      if (status >= 500 && status !== 503) yield `${operation} of ${actor} got a ${status}`;
      if ((status === 429 || status === 503) && !hasRetryAfter)
        yield `${operation} of ${actor} got a ${status} without Retry-After`;
    }
    if (outcome === 'refused' && !DESERVED[operation]?.includes(answer.code))
      yield `${operation} of ${actor} was refused: ${answer.code}, ${answer.detail}`;
  }
}
