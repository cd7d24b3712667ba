import { Injectable } from '@nestjs/common';
import { isRefusal } from '@railseat/contracts';
import { groupBy, inChunks } from '@railseat/runtime';
import type { Occupancy } from '@railseat/seating';
import type { Timetable } from '@railseat/timetable';
import { HoldMaker } from '../booking/hold-maker';
import { HolderRules } from '../booking/holder-rules';
import { barredTo, openTo } from '../booking/restrictions';
import { SaleRules } from '../booking/sale-rules';
import { SeatPicker } from '../booking/seat-picker';
import { FreeCounts } from '../holds/free-counts';
import type { Ledger } from '../holds/ledger';
import { type Entry, holdRequestOf, type Queue, queueOf, wantOf } from './entry';
import {
  emptyQueues,
  leaveQueues,
  lockEntries,
  type QueuePlace,
  readFirstPlaces,
  readQueuedSeqs,
  readQueues,
  updateEntries,
} from './entry-rows';

/** Most releases free a seat or two, and a few free a whole train. */
const FIRST_PAGE = 4;
const MAX_PAGE = 1024;

/** Gives free seats to the earliest entries that they satisfy. */
@Injectable()
export class WaitlistServer {
  private served?: { readonly timetable: Timetable; readonly untilMs: number };

  constructor(
    private readonly saleRules: SaleRules,
    private readonly holderRules: HolderRules,
    private readonly picker: SeatPicker,
    private readonly maker: HoldMaker,
  ) {}

  /** Records that every queue has been served under the timetable, up to the next opening of sale. */
  markServed(timetable: Timetable, untilMs: number): void {
    this.served = { timetable, untilMs };
  }

  /** Whether a timetable or the clock may have put seats on sale that no queue has been offered. */
  isBehind(timetable: Timetable, nowMs: number): boolean {
    return this.served?.timetable !== timetable || nowMs >= this.served.untilMs;
  }

  /** Must come before a sale from the locked runs. It reads nothing once the sweep has come by. */
  async catchUp(ledger: Ledger): Promise<void> {
    if (this.isBehind(ledger.timetable, ledger.nowMs))
      await this.serve(ledger, ledger.lockedRunIds);
  }

  /** The runs must be locked. Afterwards no entry that waits for them can be satisfied. */
  async serve(ledger: Ledger, runIds: readonly string[]): Promise<void> {
    let queues = await readQueues(ledger.sql, runIds);
    for (let size = FIRST_PAGE; ; size = Math.min(size * 4, MAX_PAGE)) {
      // Serving only takes seats, so a queue that does not fit now will not fit later.
      queues = this.fitting(ledger, queues);
      if (queues.length === 0) return;
      const places = await readFirstPlaces(ledger.sql, queues, size);
      await this.servePage(ledger, places);
      if (places.length < size) return;
    }
  }

  /** Takes a locked run out of every entry's choices. An entry with no other fails. */
  async closeRun({ sql }: Ledger, runId: string): Promise<void> {
    for (const seqs of inChunks(await readQueuedSeqs(sql, runId), MAX_PAGE)) {
      const locked = await lockEntries(sql, seqs);
      const entries = locked.filter(({ status }) => status === 'waiting');
      for (const entry of entries) {
        for (const [index, choice] of entry.terms.choices.entries()) {
          if (choice.runId === runId) drop(entry, index);
        }
      }
      await updateEntries(sql, entries);
    }
    await emptyQueues(sql, runId);
  }

  /** Whether what the queue wants is on sale and free. Its run must be locked. */
  fits(ledger: Ledger, queue: Queue): boolean {
    const want = wantOf(queue);
    const run = this.saleRules.admit(want, ledger.timetable, ledger.nowMs);
    return !isRefusal(run) && !isRefusal(this.picker.pick(run, ledger.occupancyOf(run.id), want));
  }

  /** A run can have thousands of queues, so its seats are counted once rather than for each. */
  private fitting(ledger: Ledger, queues: readonly Queue[]): Queue[] {
    return [...groupBy(queues, (queue) => queue.runId)].flatMap(([runId, ofRun]) => {
      const run = ledger.timetable.run(runId);
      if (!run) return [];
      const countsByBar = new Map<Occupancy | undefined, FreeCounts>();
      return ofRun.filter((queue) => {
        const want = wantOf(queue);
        const barred = barredTo(run, want);
        const counts =
          countsByBar.get(barred) ??
          new FreeCounts(run.layout, openTo(run, want, ledger.occupancyOf(runId)));
        countsByBar.set(barred, counts);
        return !counts.lacksSeats(want) && this.fits(ledger, queue);
      });
    });
  }

  private async servePage(ledger: Ledger, places: readonly QueuePlace[]): Promise<void> {
    const placesBySeq = groupBy(places, (place) => place.entrySeq);
    const locked = await lockEntries(ledger.sql, [...placesBySeq.keys()]);
    const entries = locked.filter(({ status }) => status === 'waiting');
    await this.holderRules.lock(
      ledger,
      entries.map(({ customerId, terms }) => ({ customerId, ...terms })),
    );
    const kept = new Set(
      entries.flatMap((entry) => this.serveEntry(ledger, entry, placesBySeq.get(entry.seq) ?? [])),
    );
    await updateEntries(
      ledger.sql,
      entries.filter(({ status, terms }) => status !== 'waiting' || terms.dropped),
    );
    await leaveQueues(
      ledger.sql,
      places.filter((place) => !kept.has(place)),
    );
  }

  /** Tries the entry's choices in its own order. Gives the places at which it goes on waiting. */
  private serveEntry(ledger: Ledger, entry: Entry, places: readonly QueuePlace[]): QueuePlace[] {
    const { id, customerId, terms } = entry;
    if (ledger.nowMs >= terms.deadlineMs) entry.status = 'expired';
    const kept: QueuePlace[] = [];
    for (const [index, choice] of terms.choices.entries()) {
      if (entry.status !== 'waiting') return [];
      const { runId, shape } = queueOf(terms, choice);
      const place = places.find(
        (candidate) => candidate.runId === runId && candidate.shape === shape,
      );
      const run = place && ledger.timetable.run(runId);
      if (!run) continue;
      const request = holdRequestOf({ id, customerId, ...terms }, choice);
      const hold = this.maker.make(ledger, { kind: 'waitlist', request, run });
      if (!isRefusal(hold)) entry.status = 'fulfilled';
      else if (hold.refused === 'sold-out') kept.push(place);
      else drop(entry, index);
    }
    return kept;
  }
}

function drop(entry: Entry, choice: number): void {
  const { terms } = entry;
  terms.dropped = [...new Set(terms.dropped).add(choice)];
  if (terms.dropped.length === terms.choices.length) entry.status = 'failed';
}
