import type { ImportProgress } from '@railseat/contracts';
import type { ConsistDefinition, Pause } from '@railseat/timetable';
import type { ReadOptions } from '@railseat/timetable-files';
import type { CheckedFile } from './checked-file';

export interface WorkerInput {
  readonly bytes: Uint8Array;
  readonly options: ReadOptions;
  readonly consists: readonly ConsistDefinition[];
}

export type WorkerMessage =
  | { readonly progress: ImportProgress }
  | { readonly unreadable: string }
  | { readonly bug: unknown }
  | { readonly packed: PackedFile };

const LONG_LISTS = ['stations', 'consists', 'trains', 'fares', 'faults'] as const;
const CHARACTERS_PER_PARCEL = 64 * 1024;

/** A file in small parcels of JSON: taking it as one message would stall the service. */
export interface PackedFile extends Pick<CheckedFile, 'format' | 'notes'> {
  readonly parcels: { list: (typeof LONG_LISTS)[number]; json: Uint8Array<ArrayBuffer> }[];
}

export function pack(file: CheckedFile): PackedFile {
  const parcels: PackedFile['parcels'] = [];
  for (const list of LONG_LISTS) {
    let json = '';
    for (const [index, item] of file[list].entries()) {
      json += `${json && ','}${JSON.stringify(item)}`;
      if (json.length < CHARACTERS_PER_PARCEL && index < file[list].length - 1) continue;
      parcels.push({ list, json: new TextEncoder().encode(`[${json}]`) });
      json = '';
    }
  }
  return { format: file.format, notes: file.notes, parcels };
}

export async function unpack({ parcels, ...rest }: PackedFile, pause: Pause): Promise<CheckedFile> {
  const file = { ...rest, stations: [], consists: [], trains: [], fares: [], faults: [] };
  for (const { list, json } of parcels) {
    file[list].push(...(JSON.parse(new TextDecoder().decode(json)) as never[]));
    await pause();
  }
  return file;
}
