import { Injectable } from '@nestjs/common';
import { RedisLink, type Script } from '@railseat/redis';
import { maskBytesOf, type Stretch } from '@railseat/seating';
import { join } from 'node:path';
import { journalChanges } from './change-journal';
import type { SeatPage } from './seat-pages';

/** One seat for one stretch. */
export interface Place extends Stretch {
  readonly seat: number;
}

export interface CachedRun {
  readonly runId: string;
  readonly pages: readonly SeatPage[];
  /** When it was last compared with MySQL. Undefined means not loaded: pages may be missing. */
  readonly checkedAtMs: number | undefined;
}

/** Only a search may be answered by a replica. */
export type ReadPurpose = 'sale' | 'search';

export interface RunChange {
  readonly runId: string;
  readonly pages: readonly SeatPage[];
  readonly settledHoldIds: readonly string[];
}

export interface RunClaims {
  readonly runId: string;
  readonly legCount: number;
  readonly claims: readonly { readonly holdId: string; readonly places: readonly Place[] }[];
}

export interface ClaimOutcome {
  readonly lostHoldIds: ReadonlySet<string>;
  readonly claimedByOthers: readonly Place[];
}

const RUN_LIFETIME_MS = 3_600_000;
const CLAIM_LIFETIME_MS = 3000;
const VERSION_BYTES = 6;
const PLACE_BYTES = 4;
const CHECKED_AT = 'checkedAt';

const lua = (name: string): string => join(__dirname, 'lua', `${name}.lua`);
const seatsKey = (runId: string): string => `railseat:{${runId}}:seats`;
const keysOf = (runId: string): string[] => [seatsKey(runId), `railseat:{${runId}}:claims`];

/** The typed face of the Lua scripts. Each method is one round trip, or throws `Unavailable`. */
@Injectable()
export class RedisSeats {
  private readonly applyScript: Script<null>;
  private readonly loadScript: Script<null>;
  private readonly claimScript: Script<[lost: Buffer[], places: Buffer]>;

  constructor(private readonly redis: RedisLink) {
    this.applyScript = redis.script(lua('pages'), lua('apply'));
    this.loadScript = redis.script(lua('pages'), lua('load'));
    this.claimScript = redis.script(lua('pages'), lua('claim'));
  }

  read(runIds: readonly string[], purpose: ReadPurpose = 'sale'): Promise<CachedRun[]> {
    return this.redis[purpose === 'search' ? 'useReplicas' : 'use']((client) =>
      Promise.all(
        runIds.map(async (runId) => unpackRun(runId, await client.hgetallBuffer(seatsKey(runId)))),
      ),
    );
  }

  /** `stored` must have been read from MySQL after `seen` was read here, and after `checkedAtMs`. */
  async load(
    seen: readonly CachedRun[],
    stored: ReadonlyMap<string, readonly SeatPage[]>,
    checkedAtMs: number,
  ): Promise<void> {
    const loadRun = ({ runId, pages }: CachedRun): Promise<null> => {
      const [before, after] = [valuesOf(pages), valuesOf(stored.get(runId) ?? [])];
      const numbers = [...new Set([...before.keys(), ...after.keys()])];
      const triples = numbers.flatMap((page) => [
        page,
        before.get(page) ?? '',
        after.get(page) ?? '',
      ]);
      return this.loadScript([seatsKey(runId)], [RUN_LIFETIME_MS, checkedAtMs, ...triples]);
    };
    await this.redis.use(() => Promise.all(seen.map(loadRun)));
  }

  async apply(changes: readonly RunChange[]): Promise<void> {
    const applyRun = ({ runId, pages, settledHoldIds }: RunChange): Promise<null> => {
      const pairs = pages.flatMap((page) => [page.page, packPage(page)]);
      const args = [RUN_LIFETIME_MS, pages.length, ...pairs, ...settledHoldIds];
      return this.applyScript(keysOf(runId), args);
    };
    const changedIds = changes.filter(({ pages }) => pages.length > 0).map(({ runId }) => runId);
    await this.redis.use((client) =>
      Promise.all([...changes.map(applyRun), ...journalChanges(client, changedIds)]),
    );
  }

  claim(runs: readonly RunClaims[]): Promise<ClaimOutcome[]> {
    const claimRun = async ({ runId, legCount, claims }: RunClaims): Promise<ClaimOutcome> => {
      const pairs = claims.flatMap(({ holdId, places }) => [holdId, packPlaces(places)]);
      const args = [maskBytesOf(legCount), CLAIM_LIFETIME_MS, ...pairs];
      const [lost, places] = await this.claimScript(keysOf(runId), args);
      return { lostHoldIds: new Set(lost.map(String)), claimedByOthers: unpackPlaces(places) };
    };
    return this.redis.use(() => Promise.all(runs.map(claimRun)));
  }

  async markUnloaded(runIds: readonly string[]): Promise<void> {
    await this.redis.use((client) =>
      Promise.all([
        ...runIds.map((runId) => client.hdel(seatsKey(runId), CHECKED_AT)),
        ...journalChanges(client, runIds),
      ]),
    );
  }
}

function valuesOf(pages: readonly SeatPage[]): Map<number, Buffer> {
  return new Map(pages.map((page) => [page.page, packPage(page)]));
}

/** The version of a value too short to have one. Its bytes are kept, for `load` to match. */
const DAMAGED = -1;

function packPage({ version, masks }: SeatPage): Buffer {
  if (version === DAMAGED) return masks;
  const value = Buffer.allocUnsafe(VERSION_BYTES + masks.length);
  value.writeUIntBE(version, 0, VERSION_BYTES);
  value.set(masks, VERSION_BYTES);
  return value;
}

function unpackRun(runId: string, fields: Record<string, Buffer>): CachedRun {
  const pages: SeatPage[] = [];
  for (const [field, value] of Object.entries(fields)) {
    const page = Number(field);
    if (!Number.isInteger(page)) continue;
    const whole = value.length >= VERSION_BYTES;
    const version = whole ? value.readUIntBE(0, VERSION_BYTES) : DAMAGED;
    // A copy, or a cached page would keep the socket's whole read buffer alive.
    pages.push({
      runId,
      page,
      version,
      masks: Buffer.from(whole ? value.subarray(VERSION_BYTES) : value),
    });
  }
  const checkedAt = fields[CHECKED_AT];
  return { runId, pages, checkedAtMs: checkedAt && Number(checkedAt.toString()) };
}

function packPlaces(places: readonly Place[]): Buffer {
  const packed = Buffer.allocUnsafe(places.length * PLACE_BYTES);
  places.forEach(({ seat, fromStop, toStop }, index) => {
    packed.writeUInt32BE((seat << 16) | (fromStop << 8) | toStop, index * PLACE_BYTES);
  });
  return packed;
}

function unpackPlaces(packed: Buffer): Place[] {
  return Array.from({ length: packed.length / PLACE_BYTES }, (_, index) => {
    const place = packed.readUInt32BE(index * PLACE_BYTES);
    return { seat: place >>> 16, fromStop: (place >> 8) & 0xff, toStop: place & 0xff };
  });
}
