import { Injectable } from '@nestjs/common';
import {
  type HoldRequest,
  type HoldView,
  isRefusal,
  KEY_REUSED,
  type Refusal,
  refuse,
} from '@railseat/contracts';
import { Database } from '@railseat/mysql';
import { Batcher, Clock, ifUnavailable } from '@railseat/runtime';
import type { Seat } from '@railseat/seating';
import type { Run, Timetable } from '@railseat/timetable';
import { SeatCache } from '../seat-cache/seat-cache';
import { occupancyOf, readSeatPages } from '../seat-cache/seat-pages';
import { TimetableStore } from '../timetable/timetable-store';
import { type Hold, placedOn } from './hold';
import { readHolds } from './hold-rows';
import { viewOf } from './hold-view';
import { Inventory } from './inventory';
import type { Ledger } from './ledger';
import { SaleRules } from './sale-rules';
import { type Bid, SeatClaimer } from './seat-claimer';

type Outcome = HoldView | Refusal;

const SOLD_OUT = refuse('sold-out', 'Too few seats are free for this stretch');

/** Creates holds, a batch at a time: admit, deduct in Redis, then commit in MySQL. */
@Injectable()
export class HoldSeller {
  private readonly batcher = new Batcher({
    name: 'holds',
    run: (requests: HoldRequest[]) => this.sellBatch(requests),
  });

  constructor(
    private readonly rules: SaleRules,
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
    await this.claimer.claim(bids);
    for (const { request } of await this.trulySoldOut(bids)) refusals.set(request, SOLD_OUT);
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
  private async trulySoldOut(bids: readonly Bid[]): Promise<Bid[]> {
    const suspects = bids.filter((bid) => bid.looksSoldOut);
    const pages = await readSeatPages(this.database, [
      ...new Set(suspects.map((bid) => bid.run.id)),
    ]);
    return suspects.filter(
      (bid) => !this.claimer.choose(bid, occupancyOf(bid.run, pages.get(bid.run.id))),
    );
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
      await ledger.lockRuns(bids.map((bid) => bid.run.id));
      await ledger.loadHolds(bids.map((bid) => bid.request.id));
      return new Map(inTurn.map((bid) => [bid.request, this.decide(ledger, bid, behindRunIds)]));
    });
    if (behindRunIds.size > 0) {
      await this.cache.distrust([...behindRunIds]).catch(ifUnavailable(undefined));
    }
    return outcomes;
  }

  private decide(ledger: Ledger, bid: Bid, behindRunIds: Set<string>): Outcome {
    const { request, claimed } = bid;
    if (claimed) ledger.settleClaim(request.runId, request.id);
    const existing = ledger.hold(request.id);
    if (existing) return repeatOf(existing, request, ledger.timetable);

    const run = this.rules.admit(request, ledger.timetable, ledger.nowMs);
    if (isRefusal(run)) return run;
    const occupancy = ledger.occupancyOf(run.id);
    const claimHolds =
      run.layout === bid.run.layout &&
      claimed?.every((seat) => occupancy.isFree(seat.index, request));
    if (claimed && !claimHolds) behindRunIds.add(run.id);
    const seats = claimHolds ? claimed : this.claimer.choose({ request, run }, occupancy);
    if (!seats) return SOLD_OUT;

    const hold = this.newHold(request, run, seats, ledger.nowMs);
    ledger.add(hold);
    return viewOf(hold, ledger.timetable);
  }

  private newHold(request: HoldRequest, run: Run, seats: readonly Seat[], nowMs: number): Hold {
    const { id, customerId, fingerprint, fromStop, toStop } = request;
    const allocations = seats.map((seat, passenger) => {
      const amount = run.price(request, seat.class, seat.berth);
      if (amount === undefined) throw new Error(`Seat ${seat.index} of ${run.id} has no fare`);
      return { passenger, fromStop, toStop, amount, ...placedOn(seat) };
    });
    const terms = {
      customerId,
      fingerprint,
      documentHashes: request.passengers.map((passenger) => passenger.documentHash),
      currency: run.currency,
      expiresAtMs: this.rules.expiresAtMs(run, fromStop, nowMs),
      allocations,
    };
    return { id, runId: run.id, status: 'held', version: 1, createdAtMs: nowMs, terms };
  }
}

function repeatOf(hold: Hold, request: HoldRequest, timetable: Timetable): Outcome {
  return hold.terms.fingerprint === request.fingerprint ? viewOf(hold, timetable) : KEY_REUSED;
}
