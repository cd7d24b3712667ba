import { MAX_RUN_ID_LENGTH } from '@railseat/contracts';
import { type ChangeRow, type IncomingMessage, readChangeEvent } from '@railseat/kafka';

const MAX_PAGE = 65_535;
/** Redis keeps it in six bytes. */
const MAX_VERSION = 2 ** 48 - 1;
/** 64 seats of 128 legs. */
const MAX_MASKS_BYTES = 1024;

export interface ChangedPage {
  readonly runId: string;
  readonly page: number;
  readonly version: number;
  readonly masks: Buffer;
}

export interface PageChanges {
  /** The newest state of each page. */
  readonly pages: ChangedPage[];
  /** Runs that changed in a way that versions cannot describe. */
  readonly distrustedRunIds: string[];
  readonly unreadableCount: number;
}

/** Boils a batch of `seat_pages` change events down to its effect, which their order cannot alter. */
export function foldPageChanges(
  messages: readonly Pick<IncomingMessage, 'key' | 'value'>[],
): PageChanges {
  const newest = new Map<string, ChangedPage>();
  const distrusted = new Set<string>();
  let unreadableCount = 0;
  const distrust = (row: ChangeRow | null | undefined): void => {
    if (isRunId(row?.run_id)) distrusted.add(row.run_id);
  };

  for (const message of messages) {
    const { key, change } = readChangeEvent(message);
    if (typeof change === 'string') {
      if (change === 'unreadable') unreadableCount++;
      distrust(key);
      continue;
    }
    const { before, after } = change;
    const page = after && pageOf(after);
    if (page && (before === null || isEarlierState(before, page))) {
      const id = `${page.page} ${page.runId}`;
      if (page.version > (newest.get(id)?.version ?? -1)) newest.set(id, page);
    } else {
      if (after && !page) unreadableCount++;
      [key, before, after].forEach(distrust);
    }
  }
  return { pages: [...newest.values()], distrustedRunIds: [...distrusted], unreadableCount };
}

function isEarlierState(before: ChangeRow, { runId, page, version }: ChangedPage): boolean {
  return before.run_id === runId && before.page === page && isWhole(before.version, version - 1);
}

function pageOf({ run_id: runId, page, version, masks: base64 }: ChangeRow): ChangedPage | null {
  if (!isRunId(runId) || !isWhole(page, MAX_PAGE) || !isWhole(version, MAX_VERSION)) {
    return null;
  }
  if (typeof base64 !== 'string') return null;
  const masks = Buffer.from(base64, 'base64');
  // Node's decoder passes over what is not base64.
  if (masks.length > MAX_MASKS_BYTES || masks.toString('base64') !== base64) return null;
  return { runId, page, version, masks };
}

function isRunId(value: unknown): value is string {
  return typeof value === 'string' && value.length > 0 && value.length <= MAX_RUN_ID_LENGTH;
}

function isWhole(value: unknown, max: number): value is number {
  return Number.isInteger(value) && (value as number) >= 0 && (value as number) <= max;
}
