import { Injectable } from '@nestjs/common';
import {
  type HoldRequest,
  HOLDS_PER_BATCH,
  type HoldView,
  isRefusal,
  KEY_REUSED,
  type Refusal,
} from '@railseat/contracts';
import { Database } from '@railseat/mysql';
import { Batcher, Clock, groupBy, ifUnavailable, log } from '@railseat/runtime';
import type { Timetable } from '@railseat/timetable';
import { HoldMaker } from '../booking/hold-maker';
import { HolderRules } from '../booking/holder-rules';
import { loadForReturn } from '../booking/paid-trips';
import { SaleRules } from '../booking/sale-rules';
import { SeatPicker, SOLD_OUT } from '../booking/seat-picker';
import { SeatCache } from '../seat-cache/seat-cache';
import { occupancyOf, readSeatPages } from '../seat-cache/seat-pages';
import { TimetableStore } from '../timetable/timetable-store';
import { WaitlistServer } from '../waitlist/waitlist-server';
import type { Hold } from './hold';
import { readHolds } from './hold-rows';
import { viewOf } from './hold-view';
import { Inventory } from './inventory';
import type { Ledger } from './ledger';
import { type Bid, SeatClaimer } from './seat-claimer';
import { SoldOutRuns } from './sold-out-runs';

type Outcome = HoldView | Refusal;

/** What an order may wait for company while this process is short of CPU. */
const BUSY_GATHER_MS = 60;

/** Creates holds, a batch at a time: admit, deduct in Redis, then commit in MySQL. */
@Injectable()
export class HoldSeller {
  private readonly soldOut = new SoldOutRuns();
  private readonly batcher = new Batcher({
    name: 'holds',
    maxBatch: HOLDS_PER_BATCH,
    busyGatherMs: BUSY_GATHER_MS,
    run: (requests: HoldRequest[]) => this.sellBatch(requests),
  });

  constructor(
    private readonly rules: SaleRules,
    private readonly holderRules: HolderRules,
    private readonly picker: SeatPicker,
    private readonly maker: HoldMaker,
    private readonly waitlist: WaitlistServer,
    private readonly claimer: SeatClaimer,
    private readonly inventory: Inventory,
    private readonly timetables: TimetableStore,
    private readonly cache: SeatCache,
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  sell(request: HoldRequest): Promise<Outcome> {
    return this.batcher.submit(request);
  }

  private async sellBatch(requests: readonly HoldRequest[]): Promise<Outcome[]> {
    const { bids, refusals } = await this.admit(requests);
    for (const bid of bids) bid.looksSoldOut = this.soldOut.lacksSeats(bid.run, bid.request);
    await this.claimer.claim(bids.filter((bid) => !bid.looksSoldOut && !bid.request.dryRun));
    for (const [request, refusal] of await this.trulySoldOut(bids)) refusals.set(request, refusal);
    const outcomes = new Map([
      ...(await this.answerRefused(refusals)),
      ...(await this.commit(bids.filter((bid) => !refusals.has(bid.request)))),
    ]);
    return requests.map((request) => outcomes.get(request) as Outcome);
  }

  private async admit(
    requests: readonly HoldRequest[],
    timetable = this.timetables.current,
    isFresh = false,
  ): Promise<{ bids: Bid[]; refusals: Map<HoldRequest, Refusal> }> {
    const nowMs = this.clock.now();
    const bids: Bid[] = [];
    const refusals = new Map<HoldRequest, Refusal>();
    for (const request of requests) {
      const run = this.rules.admit(request, timetable, nowMs);
      if (isRefusal(run)) refusals.set(request, run);
      else bids.push({ request, run });
    }
    if (refusals.size === 0 || isFresh) return { bids, refusals };
    // Another copy may have published the train a moment ago.
    const latest = await this.timetables.refresh();
    return latest === timetable ? { bids, refusals } : this.admit(requests, latest, true);
  }

  /** The cache's word is not enough to turn a buyer away: it may have missed a returned seat. */
  private async trulySoldOut(bids: readonly Bid[]): Promise<Map<HoldRequest, Refusal>> {
    const suspects = groupBy(
      bids.filter((bid) => bid.looksSoldOut),
      (bid) => bid.run.id,
    );
    const stored = await readSeatPages(this.database, [...suspects.keys()]);
    const refusals = new Map<HoldRequest, Refusal>();
    for (const [runId, ofRun] of suspects) {
      const { run } = ofRun[0] as Bid;
      const pages = stored.get(runId) ?? [];
      this.soldOut.record(run, pages);
      for (const { request } of ofRun) {
        const placements = this.soldOut.lacksSeats(run, request)
          ? SOLD_OUT
          : this.picker.pick(run, occupancyOf(run, pages), request);
        if (isRefusal(placements)) refusals.set(request, placements);
      }
    }
    return refusals;
  }

  /** A refusal stands only if the request is not a repeat. This read must follow that of the seats. */
  private async answerRefused(
    refusals: ReadonlyMap<HoldRequest, Refusal>,
  ): Promise<Map<HoldRequest, Outcome>> {
    const ids = [...refusals.keys()].map((request) => request.id);
    const holds = new Map((await readHolds(this.database, ids)).map((hold) => [hold.id, hold]));
    const outcomes = new Map<HoldRequest, Outcome>();
    for (const [request, refusal] of refusals) {
      const hold = holds.get(request.id);
      outcomes.set(request, hold ? repeatOf(hold, request, this.timetables.current) : refusal);
    }
    return outcomes;
  }

  private async commit(bids: readonly Bid[]): Promise<Map<HoldRequest, Outcome>> {
    if (bids.length === 0) return new Map();
    // Claims go first, or a bid without one might take their seats.
    const inTurn = [...bids.filter((bid) => bid.claimed), ...bids.filter((bid) => !bid.claimed)];
    const behindRunIds = new Set<string>();
    const outcomes = await this.inventory.change(async (ledger) => {
      await this.prepare(
        ledger,
        bids.map((bid) => bid.request),
      );
      return new Map(inTurn.map((bid) => [bid.request, this.decide(ledger, bid, behindRunIds)]));
    });
    for (const [{ requestId, id, runId, dryRun }, outcome] of outcomes) {
      if (!isRefusal(outcome) && !dryRun)
        log.info({ requestId, holdId: id, runId }, 'Seats are held');
    }
    if (behindRunIds.size > 0) {
      await this.cache.distrust([...behindRunIds]).catch(ifUnavailable(undefined));
    }
    return outcomes;
  }

  private async prepare(ledger: Ledger, requests: readonly HoldRequest[]): Promise<void> {
    const replaced = requests.flatMap((request) => request.replaces ?? []);
    await ledger.lockRuns([...requests, ...replaced].map(({ runId }) => runId));
    await ledger.loadHolds(requests.map((request) => request.id));
    await loadForReturn(ledger, replaced);
    await this.waitlist.catchUp(ledger);
    await this.holderRules.lock(ledger, requests);
  }

  private decide(ledger: Ledger, bid: Bid, behindRunIds: Set<string>): Outcome {
    const { request, claimed } = bid;
    if (claimed) ledger.settleClaim(request.runId, request.id);
    // A rival with this id on another run shows only among the holder's holds, which are read last.
    const existing = ledger.glance(request.id);
    if (existing) return repeatOf(existing, request, ledger.timetable);

    const run = this.rules.admit(request, ledger.timetable, ledger.nowMs);
    if (isRefusal(run)) return run;
    const occupancy = ledger.occupancyOf(run.id);
    const claimHolds =
      run.layout === bid.run.layout &&
      run.controls === bid.run.controls &&
      claimed?.every((part) => occupancy.isFree(part.seat.index, part));
    if (claimed && !claimHolds) behindRunIds.add(run.id);
    const kind = request.replaces ? 'change' : 'order';
    const hold = this.maker.make(ledger, {
      kind,
      request,
      run,
      placements: claimHolds ? claimed : undefined,
    });
    return isRefusal(hold) ? hold : viewOf(hold, ledger.timetable);
  }
}

function repeatOf(hold: Hold, request: HoldRequest, timetable: Timetable): Outcome {
  return hold.terms.fingerprint === request.fingerprint ? viewOf(hold, timetable) : KEY_REUSED;
}
