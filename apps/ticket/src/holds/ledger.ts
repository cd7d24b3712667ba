import type { DomainEvent, HoldStatus, Returned } from '@railseat/contracts';
import { appendEvents, type Sql } from '@railseat/mysql';
import { Occupancy } from '@railseat/seating';
import type { Timetable } from '@railseat/timetable';
import { isLongOver } from '../pruning/run-age';
import type { Place, RunChange } from '../seat-cache/redis-seats';
import { readSeatPages, type SeatPage, writeSeatPages } from '../seat-cache/seat-pages';
import { fullLegEvents } from './full-legs';
import { type Allocation, type Hold, LIVE_STATUSES, ownedAllocations } from './hold';
import { insertHolds, readHolds, readLiveHolds, updateHolds } from './hold-rows';
import { Holders } from './holders';
import { lockRuns, markPruned } from './run-rows';

interface LockedRun {
  readonly stored: readonly SeatPage[];
  readonly occupancy: Occupancy;
  readonly settledHoldIds: string[];
}

/**
 * One transaction's view of the inventory, and the only writer of holds and masks, so that the two
 * always change together. Lock runs, load their holds, change them, then `flush`.
 */
export class Ledger {
  readonly holders: Holders;
  /** The runs on which seats have become free, so that the waitlist must be served. */
  readonly freedRunIds = new Set<string>();
  private readonly runs = new Map<string, LockedRun>();
  /** Their mark goes only with the write of their masks, since a refusal commits with no `flush`. */
  private readonly restoredRunIds: string[] = [];
  private readonly holds = new Map<string, Hold>();
  private readonly glanced = new Map<string, Hold>();
  private readonly added = new Set<Hold>();
  private readonly changed = new Set<Hold>();
  private readonly noticed = new Set<Hold>();
  private readonly events: DomainEvent[] = [];

  constructor(
    readonly sql: Sql,
    /** Replaced only by a transaction that publishes the next revision itself. */
    public timetable: Timetable,
    readonly nowMs: number,
  ) {
    this.holders = new Holders(sql, this);
  }

  /** Ids that are neither stored nor in the timetable are passed over. */
  async lockRuns(runIds: Iterable<string>): Promise<void> {
    const wanted = [...new Set(runIds)].filter((runId) => !this.runs.has(runId));
    const rows = await lockRuns(this.sql, wanted, this.timetable);
    const pages = await readSeatPages(
      this.sql,
      rows.map((row) => row.id),
    );
    for (const { id, legCount } of rows) {
      const stored = pages.get(id) ?? [];
      this.runs.set(id, { stored, occupancy: new Occupancy(legCount, stored), settledHoldIds: [] });
    }
    for (const { id, isPruned } of rows) {
      // It was pruned by a clock that ran ahead of this one.
      if (!isPruned || isLongOver(id, this.timetable, this.nowMs)) continue;
      await this.rebuildMasks(id);
      this.restoredRunIds.push(id);
    }
  }

  get lockedRunIds(): string[] {
    return [...this.runs.keys()];
  }

  /** For reading. Masks change through the holds that own them. */
  occupancyOf(runId: string): Occupancy {
    return this.lockedRun(runId).occupancy;
  }

  async loadHolds(ids: readonly string[]): Promise<void> {
    this.track(await readHolds(this.sql, ids));
  }

  async loadLiveHolds(runIds: readonly string[]): Promise<Hold[]> {
    return this.track(await readLiveHolds(this.sql, runIds));
  }

  hold(id: string): Hold | undefined {
    return this.holds.get(id);
  }

  /** Reads holds whose runs are not locked. They may be out of date, and must not be changed. */
  async glanceAtHolds(ids: readonly string[]): Promise<void> {
    for (const hold of await readHolds(this.sql, ids)) this.glanced.set(hold.id, hold);
  }

  glance(id: string): Hold | undefined {
    return this.holds.get(id) ?? this.glanced.get(id);
  }

  add(hold: Hold): void {
    this.take(hold.runId, hold.terms.allocations);
    this.holds.set(hold.id, hold);
    this.added.add(hold);
  }

  confirm(hold: Hold, paymentId: string | undefined): void {
    hold.status = 'confirmed';
    hold.terms.paymentId = paymentId;
    this.touch(hold);
  }

  /** Frees some of a paid hold's seats. `order` learns of it, and pays back what is due. */
  giveBack(
    hold: Hold,
    allocations: readonly Allocation[],
    why: (position: number) => Returned,
  ): void {
    const owned = new Set(ownedAllocations(hold));
    if (hold.status !== 'confirmed' || !allocations.every((allocation) => owned.has(allocation))) {
      throw new Error(`Hold ${hold.id} does not own the seats that it returns`);
    }
    this.free(hold.runId, allocations);
    for (const [position, allocation] of allocations.entries()) allocation.returned = why(position);
    this.touch(hold);
    this.notify(hold);
  }

  /** Ends a live hold and returns its seats. */
  release(hold: Hold, status: Extract<HoldStatus, 'cancelled' | 'expired'>): void {
    if (!LIVE_STATUSES.includes(hold.status)) throw new Error(`Hold ${hold.id} owns no seats`);
    this.free(hold.runId, ownedAllocations(hold));
    hold.status = status;
    this.touch(hold);
  }

  /** Gives live holds other seats, all at once, so that they may take one another's. */
  reseat(moves: ReadonlyMap<Hold, readonly Allocation[]>): void {
    for (const hold of moves.keys()) this.free(hold.runId, ownedAllocations(hold));
    for (const [hold, allocations] of moves) {
      hold.terms.allocations = allocations;
      this.take(hold.runId, ownedAllocations(hold));
      this.touch(hold);
    }
  }

  /** Writes a run's masks anew from its live holds. */
  async rebuildMasks(runId: string): Promise<void> {
    const { stored, occupancy } = this.lockedRun(runId);
    const holds = await this.loadLiveHolds([runId]);
    this.freedRunIds.add(runId);
    for (const { page } of stored) occupancy.clearPage(page);
    for (const place of holds.flatMap(ownedAllocations)) occupancy.take(place.seat, place);
  }

  /** Records that the hold's status or terms were changed. */
  touch(hold: Hold): void {
    this.lockedRun(hold.runId);
    hold.version++;
    if (!this.added.has(hold)) this.changed.add(hold);
  }

  /** Has `order` read the hold again and announce `order.disrupted` with this reason. */
  disrupt(hold: Hold, reason: string): void {
    hold.terms.disruption = { count: (hold.terms.disruption?.count ?? 0) + 1, reason };
    this.touch(hold);
    this.notify(hold);
  }

  /** Has `order` read the hold again, even if the call that changed it is never answered. */
  notify(hold: Hold): void {
    this.noticed.add(hold);
  }

  announce(event: DomainEvent): void {
    this.events.push(event);
  }

  /** Has the hold's claim in Redis ended along with this commit. */
  settleClaim(runId: string, holdId: string): void {
    this.runs.get(runId)?.settledHoldIds.push(holdId);
  }

  /** Writes everything, and gives what `SeatCache.applyCommit` needs once it is committed. */
  async flush(): Promise<RunChange[]> {
    const changes = [...this.runs]
      .map(([runId, run]) => changeOf(runId, run))
      .filter(({ pages, settledHoldIds }) => pages.length + settledHoldIds.length > 0);
    await writeSeatPages(
      this.sql,
      changes.flatMap((change) => change.pages),
    );
    for (const runId of this.restoredRunIds) await markPruned(this.sql, runId, false);
    await insertHolds(this.sql, [...this.added]);
    await updateHolds(this.sql, [...this.changed]);
    await this.holders.flush();
    if (this.noticed.size > 0) {
      const ids = [...this.noticed].map((hold) => [hold.id]);
      await this.sql.write('INSERT INTO hold_notices (hold_id) VALUES ?', [ids]);
    }
    for (const { runId } of changes) this.announceFullLegs(runId);
    await appendEvents(this.sql, this.events, this.nowMs);
    return changes;
  }

  private announceFullLegs(runId: string): void {
    const { stored, occupancy } = this.lockedRun(runId);
    const run = this.timetable.run(runId);
    if (!run) return;
    this.events.push(...fullLegEvents(run, new Occupancy(occupancy.legCount, stored), occupancy));
  }

  /** The guard behind every sale: it fails the transaction rather than give a leg two owners. */
  private take(runId: string, places: readonly Place[]): void {
    const occupancy = this.occupancyOf(runId);
    for (const place of places) {
      if (!occupancy.isFree(place.seat, place)) {
        throw new Error(`Seat ${place.seat} of ${runId} is already taken`);
      }
      occupancy.take(place.seat, place);
    }
  }

  private free(runId: string, places: readonly Place[]): void {
    const occupancy = this.occupancyOf(runId);
    for (const place of places) occupancy.free(place.seat, place);
    this.freedRunIds.add(runId);
  }

  /** A hold that is already here may have changes, which a second read must not undo. */
  private track(read: readonly Hold[]): Hold[] {
    return read.map((hold) => {
      const known = this.holds.get(hold.id) ?? hold;
      this.holds.set(hold.id, known);
      return known;
    });
  }

  private lockedRun(runId: string): LockedRun {
    const run = this.runs.get(runId);
    if (!run) throw new Error(`Run ${runId} is not locked`);
    return run;
  }
}

function changeOf(runId: string, { stored, occupancy, settledHoldIds }: LockedRun): RunChange {
  const pages = [...occupancy.changedPages].map(([page, masks]) => {
    const version = (stored.find((row) => row.page === page)?.version ?? 0) + 1;
    return { runId, page, version, masks: Buffer.from(masks) };
  });
  return { runId, pages, settledHoldIds };
}
