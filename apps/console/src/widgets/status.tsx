import type { VNode } from 'preact';
import { useWords } from '../language/language';
import { ProblemError } from '../session/answers';
import type { Loaded } from '../session/calls';

export function Failure({ error }: { error?: Error }): VNode | null {
  const words = useWords();
  if (!error) return null;
  const problem = error instanceof ProblemError ? error.problem : undefined;
  return (
    <div class="notice bad" role="alert">
      <strong>{problem ? (words.problems[problem.code] ?? problem.title) : words.noAnswer}</strong>
      <span lang="en">{error.message}</span>
    </div>
  );
}

/** What stands in for, or above, something that is loaded. */
export function Status({ of }: { of: Loaded<unknown> }): VNode | null {
  const { loading } = useWords();
  if (of.error) return <Failure error={of.error} />;
  if (of.value !== undefined) return null;
  return (
    <p class="quiet loading" role="status">
      {loading}
    </p>
  );
}

export function Live(): VNode {
  return <span class="live">{useWords().live}</span>;
}
