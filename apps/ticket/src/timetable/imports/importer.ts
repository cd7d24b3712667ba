import { Injectable } from '@nestjs/common';
import {
  type ImportFault,
  type ImportProgress,
  type ImportReport,
  isRefusal,
  listed,
  type Refusal,
  refuse,
} from '@railseat/contracts';
import { Clock, Unavailable } from '@railseat/runtime';
import { BUILT_IN_CONSISTS, type Draft, MAX_ERRORS, type Pause } from '@railseat/timetable';
import { readOptionsSchema } from '@railseat/timetable-files';
import { z } from 'zod';
import { Publisher } from '../publisher';
import { TimetableStore } from '../timetable-store';
import type { CheckedFile } from './checked-file';
import { Findings } from './merge';
import { mergeFile } from './merge-file';
import { readInWorker } from './read-in-worker';

const flag = (description: string): z.ZodType<boolean, string | undefined> =>
  z.stringbool().default(false).describe(description);

/** Strict, or a misspelt `dryRun` would import for real. */
export const importOptionsSchema = z.strictObject({
  ...readOptionsSchema.shape,
  dryRun: flag('Only report what would change.'),
  skipInvalid: flag('Import the sound trains, and list the rest.'),
  replace: flag('Remove the trains that the file lacks.'),
});

export interface ImportJob {
  readonly bytes: Uint8Array;
  readonly options: z.output<typeof importOptionsSchema>;
  readonly onProgress: (progress: ImportProgress) => void;
  readonly signal: AbortSignal;
}

@Injectable()
export class Importer {
  private busy = false;

  constructor(
    private readonly store: TimetableStore,
    private readonly publisher: Publisher,
    private readonly clock: Clock,
  ) {}

  /** Throws at once, before any progress, when an import is already under way. */
  start(job: ImportJob): Promise<ImportReport | Refusal> {
    if (this.busy) throw new Unavailable('Another import is under way');
    this.busy = true;
    return this.run(job).finally(() => (this.busy = false));
  }

  private async run(job: ImportJob): Promise<ImportReport | Refusal> {
    const { bytes, options, onProgress, signal } = job;
    onProgress({ step: 'reading', done: 0, file: options.filename });
    const stored = (await this.store.refresh()).consists.values();
    const consists = [...BUILT_IN_CONSISTS.values(), ...stored];
    const file = await readInWorker({ bytes, options, consists }, onProgress, signal);
    if (isRefusal(file)) return file;

    let findings = new Findings([], []);
    const { report, refusal } = await this.publisher.publish({
      apply: (draft, pause) => {
        onProgress({ step: 'comparing', done: 0, total: file.trains.length });
        findings = new Findings([...file.faults], [...file.notes]);
        return this.merge(job, file, draft, findings, pause);
      },
      sent: {
        trains: file.trains.map(({ definition }) => definition.number),
        stations: file.stations.map(({ definition }) => definition.code),
        consists: file.consists.map(({ definition }) => definition.name),
      },
      dryRun: options.dryRun,
      signal,
      onWriting: (total) => onProgress({ step: 'publishing', done: 0, total }),
    });
    const { faults, notes } = findings;
    const full = {
      ...report,
      dryRun: options.dryRun,
      format: file.format,
      faults: listed(faults),
      notes,
    };
    return refusal ? { ...refusal, report: full } : full;
  }

  private async merge(
    { options }: ImportJob,
    file: CheckedFile,
    draft: Draft,
    findings: Findings,
    pause: Pause,
  ): Promise<Refusal | undefined> {
    const { replace, skipInvalid, keepIdentical = false } = options;
    if (replace && file.trains.length === 0 && findings.faults.length === 0) {
      return refusalFor('The file has no trains, so replace would remove them all', []);
    }
    const sound = await mergeFile(
      { file, draft, findings, pause },
      { replace: replace && file.trains.length > 0, keepIdentical },
      this.clock.now(),
    );
    const [misfit] = draft.misfits();
    if (misfit) {
      return refuse('in-use', `The file changes the consist of ${misfit.train}: ${misfit.detail}`);
    }
    const faults = findings.faults.sort((a, b) => (a.row ?? 0) - (b.row ?? 0));
    if (sound <= 0) return refusalFor('Nothing in the file can be imported', faults);
    if (faults.length === 0 || skipInvalid) return undefined;
    const count = faults.length === 1 ? 'a fault' : `${faults.length} faults`;
    return refusalFor(`The file has ${count}, so nothing was imported`, faults);
  }
}

function refusalFor(summary: string, faults: readonly ImportFault[]): Refusal {
  const details = faults.slice(0, MAX_ERRORS).map(({ file, row, train, reason }) => {
    const place = [file, row !== undefined && `row ${row}`, train && `train ${train}`];
    return `${place.filter(Boolean).join(', ')}: ${reason}`;
  });
  const errors = (details.length > 0 ? details : [summary]).map((detail) => ({
    pointer: '',
    detail,
  }));
  return refuse('invalid-request', details[0] ? `${summary}. ${details[0]}` : summary, { errors });
}
