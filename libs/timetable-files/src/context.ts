import type { ConsistDefinition } from '@railseat/timetable';
import type { Findings } from './findings';
import type { ReadOptions } from './options';
import type { Reading, ReadProgress } from './reading';

/** What every reader is handed. */
export interface ReadContext {
  readonly options: ReadOptions;
  readonly consists: ReadonlyMap<string, ConsistDefinition>;
  readonly findings: Findings;
  readonly onProgress: (progress: ReadProgress) => void;
}

/** What every reader gives. */
export type Contents = Partial<Pick<Reading, 'stations' | 'consists' | 'trains' | 'fares'>>;
