import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { ImportReport } from '@railseat/contracts';
import { CliError } from '../output';
import type { Target } from '../target';
import { SAMPLE_TIMETABLE } from './timetable';

/**
 * Only a folder's first start loads the sample, so it never overwrites an edit or joins a user's own
 * timetable. Says whether the folder began with it.
 */
export async function loadSampleOnce(
  dir: string,
  target: Target,
  empty: boolean,
): Promise<boolean> {
  const [sampleMarker, emptyMarker] = [join(dir, 'began-with-sample'), join(dir, 'began-empty')];
  if (existsSync(sampleMarker)) return true;
  if (existsSync(emptyMarker)) return false;
  try {
    if (!empty) await importSample(target);
  } catch (error) {
    if (!(error instanceof CliError)) throw error;
    throw new CliError(`The sample was not loaded (--empty starts without it). ${error.message}`);
  }
  await writeFile(empty ? emptyMarker : sampleMarker, '');
  return !empty;
}

export function importSample(target: Target): Promise<ImportReport> {
  return target.ticket.post('/v1/admin/imports', {
    token: target.adminToken(),
    query: { filename: 'sample.json' },
    headers: { 'content-type': 'application/octet-stream' },
    body: JSON.stringify(SAMPLE_TIMETABLE),
  });
}
