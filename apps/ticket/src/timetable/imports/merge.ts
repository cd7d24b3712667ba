import type { ImportFault, ImportNote } from '@railseat/contracts';
import type { Draft, Pause } from '@railseat/timetable';
import type { CheckedFile } from './checked-file';

const EXAMPLES_PER_NOTE = 5;

/** A file on its way into a draft. */
export interface Merge {
  readonly file: CheckedFile;
  readonly draft: Draft;
  readonly findings: Findings;
  readonly pause: Pause;
}

/** What an import has to say besides its changes. */
export class Findings {
  constructor(
    readonly faults: ImportFault[],
    readonly notes: ImportNote[],
  ) {}

  /** `what` describes the `subjects`, as in "Trains without a fare". Nothing is said of none. */
  note(code: string, what: string, subjects: readonly string[]): void {
    if (subjects.length === 0) return;
    const more = subjects.length > EXAMPLES_PER_NOTE ? ', …' : '';
    const examples = subjects.slice(0, EXAMPLES_PER_NOTE).join(', ') + more;
    this.notes.push({
      code,
      count: subjects.length,
      message: `${what}: ${subjects.length} (${examples}).`,
    });
  }
}
